"""Random C++ text with all that can mislead a reader of `#include` lines."""

import posixpath
import random

FOLDERS = ["one", "two", "two/deep"]
OPTIONS = ["A", "B", "C", "D"]
SYSTEM_HEADERS = ["stddef.h", "limits.h", "float.h"]

# None of these holds an include, though each looks as if it did.
DECOYS = [
    "// {line}",
    "/* note\n{line}\n*/",
    "/** Use it so:\n{line}\n */\nextern int documented;",
    "// goes on \\\n{line}",
    'const char *text = R"x(\n{line}\n)" )x";',
    "#if 0\n{line}\n#endif",
    "#if 1\n#else\n{line}\n#endif",
]
# Each of these holds one.
DISGUISES = [
    "{line} // why",
    "{line} /* why\n and how */",
    "/* why */ {line}",
    "/** Why. */\n{line}",
    "/// \\cond\n{line}\n/// \\endcond",
    'const char *open = "/*";\n{line}\nconst char *close = "*/";',
    "char quote = '\"';\n{line}",
    'extern "C" {{\n{line}\n}}',
]
# Doxygen's listing joins this one to the line before, so that the file can only be `partial`.
GARBLED = "/** Why\n * not. */ {line}"


class RandomCode:
    """A small project. All its names carry the seed, so that many can share a Doxygen run."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.top = f"p{seed}"
        self.condition_share = self.chance.choice([0, 0.1, 0.3])
        self.is_garbled = seed % 5 == 4
        self.disguises = [GARBLED] if self.is_garbled else DISGUISES
        names = [f"p{seed}h{number}.h" for number in range(9)]
        names += self.chance.sample(names, self.chance.randint(0, 2))  # namesakes
        self.headers = list(dict.fromkeys(self._somewhere(name) for name in names))
        self.sources = [self._somewhere(f"p{seed}s{number}.cpp") for number in range(4)]
        self.tree = {path: self._guarded(path) for path in self.headers}
        self.tree |= {path: self._block(path, self.headers, 0) for path in self.sources}

    def flags(self):
        """Random macros, and the project's folders in a random order."""
        folders = [".", *(f"{self.top}/{folder}" for folder in FOLDERS)]
        macros = [o for o in OPTIONS if self.chance.random() < 0.5]
        return [
            *(f"-D{macro}={self.chance.randint(0, 2)}" for macro in macros),
            *(f"-I{folder}" for folder in self.chance.sample(folders, len(folders))),
        ]

    def _somewhere(self, name):
        return f"{self.top}/{self.chance.choice(FOLDERS)}/{name}"

    def _guarded(self, path):
        later = self.headers[self.headers.index(path) + 1 :]
        body = self._block(path, self.headers if self.chance.random() < 0.1 else later, 0)
        guard = f"GUARD_{self.top}_{self.headers.index(path)}"
        opening = self.chance.choice([f"#ifndef {guard}", f"#if !defined({guard})", None])
        if opening is None:
            return f"#pragma once\n{body}extern int {guard};\n"
        return f"/** @file */\n{opening}\n#define {guard}\n{body}#endif // {guard}\n"

    def _block(self, path, headers, depth):
        parts = [self._part(path, headers, depth) for _ in range(self.chance.randint(1, 3))]
        return "".join(f"{part}\n" for part in parts)

    def _part(self, path, headers, depth):
        chance = self.chance
        if depth < 3 and chance.random() < self.condition_share:
            starts = [f"#if{self._test()}"]
            starts += [f"#elif {chance.choice(OPTIONS)} > 1"] * chance.randint(0, 1)
            starts += ["#else"] * chance.randint(0, 1)
            return (
                "".join(f"{s}\n{self._block(path, headers, depth + 1)}" for s in starts) + "#endif"
            )
        if chance.random() < 0.1:
            option = chance.choice(OPTIONS)
            return f"#undef {option}" + f"\n#define {option} 1" * chance.randint(0, 1)
        form = chance.choice(
            ["{line}", "{line}", chance.choice(DECOYS), chance.choice(self.disguises)]
        )
        return form.format(line=self._include(path, headers))

    def _test(self):
        one, other = self.chance.sample(OPTIONS, 2)
        tests = [f"def {one}", f"ndef {one}", f" {one}", f" defined({one}) || !{other}"]
        return self.chance.choice([*tests, "def __GNUC__", f" {one} && \\\n  {other}"])

    def _include(self, path, headers):
        keyword = self.chance.choice(["#include ", "#include ", "  #  include", "#include \\\n "])
        if not headers or self.chance.random() < 0.15:
            return f"{keyword}<{self.chance.choice(SYSTEM_HEADERS)}>"
        header = self.chance.choice(headers)
        relative = posixpath.relpath(header, posixpath.dirname(path))
        name = posixpath.basename(header)
        return keyword + self.chance.choice(
            [f'"{header}"', f"<{header}>", f'"{relative}"', f'"{name}"', f"<{name}>"]
        )
