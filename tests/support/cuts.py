"""Small projects to cut includes from, and to build and run before and after."""

import json
import subprocess
from pathlib import Path

from tests.support import need_program

COMPILERS = {"gcc": "g++", "clang": "clang++"}
CODE = "int own_code(void);\n"  # without any, a header is an umbrella and keeps its includes


def heavy(name, body="", lines=60):
    """A guarded header with enough declarations to be worth cutting."""
    declarations = "".join(f"int {name}_{number}(void);\n" for number in range(lines))
    return f"#ifndef {name.upper()}_H\n#define {name.upper()}_H\n{declarations}{body}\n#endif\n"


class Project:
    """Sources in `project/`, with an out-of-tree build in `build/`."""

    def __init__(self, etl, files, compiler="gcc", flags=()):
        self.etl = etl
        self.root, self.build = Path("project").resolve(), Path("build").resolve()
        self.build.mkdir(exist_ok=True)
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        self.driver = need_program(COMPILERS[compiler])
        self.commands = []
        for name in files:
            if name.endswith((".c", ".cpp")):
                self.add(name, self.driver if name.endswith(".cpp") else compiler, *flags)

    def add(self, source, *arguments):
        output = f"{len(self.commands)}.o"
        self.commands.append([*arguments, "-o", output, "-c", str(self.root / source)])

    def load(self):
        entries = [
            {"directory": str(self.build), "arguments": command, "file": command[-1]}
            for command in self.commands
        ]
        (self.build / "compile_commands.json").write_text(json.dumps(entries))
        self.etl(
            "load", self.build / "compile_commands.json", "--root", self.root, "--snapshot", "demo"
        )
        return self

    def verify(self, *options):
        """Gives the verdicts by (file, header). No file of the project or the build may change."""
        before = self.files()
        verdicts = self.etl.json("cuts", "--verify", "--limit", 200, "-o", "cuts.patch", *options)
        assert self.files() == before
        return {(row["file"], row["header"]): row for row in verdicts}

    def outcomes(self, *options):
        return {key: row["verdict"] for key, row in self.verify(*options).items()}

    def files(self):
        paths = [*self.root.rglob("*"), *self.build.rglob("*")]
        return {
            path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths if path.is_file()
        }

    def apply(self):
        subprocess.run(["git", "apply", Path("cuts.patch").resolve()], cwd=self.root, check=True)

    def text(self, name):
        return (self.root / name).read_bytes().decode()

    def compile(self):
        for command in self.commands:
            subprocess.run(command, cwd=self.build, check=True)

    def run(self):
        """Compiles and links all sources, and gives what the program prints."""
        self.compile()
        objects = [f"{number}.o" for number in range(len(self.commands))]
        subprocess.run([self.driver, *objects, "-o", "program"], cwd=self.build, check=True)
        return subprocess.check_output([self.build / "program"], text=True)
