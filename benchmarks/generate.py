"""Synthetic projects, written out in Doxygen's formats. Real Doxygen takes hours at these sizes.

A project is a dict from each file's path to its includes. An include that is not a key is external.
"""

import random
from collections.abc import Iterator
from graphlib import TopologicalSorter
from html import escape
from pathlib import Path

from etl.file_kinds import base_name
from etl.page_names import encode

Project = dict[str, list[str]]


def library(modules: int, seed: int = 0) -> Project:
    """Modules of 1,100 files each, whose maps average about 110 boxes."""
    chance = random.Random(seed)
    externals = [f"system_{number}.h" for number in range(45)]
    project: Project = {}
    for module in range(modules):
        headers: list[str] = []
        for number in range(1100):
            is_source = number >= 520
            name = (
                f"m{module}/part{number % 12}/M{module}File{number}.{'cpp' if is_source else 'hpp'}"
            )
            # Most includes go to a core of early headers, as in real code.
            picks = chance.randint(2, 6) if headers and number % 35 else 0
            chosen = [headers[int(len(headers) * chance.random() ** 1.5)] for _ in range(picks)]
            chosen += chance.sample(externals, chance.randint(0, 2) if number % 35 else 0)
            project[name] = list(dict.fromkeys(chosen))
            if not is_source:
                headers.append(name)
    return project


def layered(modules: int, seed: int = 0) -> Project:
    """A platform layer of 400 headers under modules of 50 headers and 50 sources each.

    A module uses a few earlier ones. With 200 modules there are about 12 million pairs.
    """
    chance = random.Random(seed)
    externals = [f"system_{number}.h" for number in range(90)]
    project: Project = {}

    def add(path: str, *choices: tuple[list[str], int]) -> str:
        picks = (chance.choices(paths, k=count) for paths, count in choices if paths)
        project[path] = list(dict.fromkeys(name for pick in picks for name in pick))
        return path

    base: list[str] = []
    for number in range(400):
        base.append(add(f"base/layer{number // 25}/b{number}.h", (base[-100:], 4), (externals, 2)))
    earlier: list[list[str]] = []
    for module in range(modules):
        chosen = chance.choices(earlier[:25], k=2) + chance.choices(earlier) if earlier else []
        used = [header for other in chosen for header in other]
        own: list[str] = []
        for number in range(50):
            stem = f"mod/m{module}/m{module}f{number}"
            own.append(add(f"{stem}.h", (own, 1), (base, 2), (used, number % 2), (externals, 1)))
            add(f"{stem}.cpp", (own[-1:], 1), (own, 4), (base, 3), (used, 6), (externals, 3))
        earlier.append(own)
    return project


def precompiled(sources: int) -> Project:
    """Every source includes one header, which pulls in a whole platform layer."""
    base = layered(modules=0)
    everything = {"pch.h": list(base)[-100:]}
    return base | everything | {f"s{number}.cpp": ["pch.h"] for number in range(sources)}


def chain(length: int) -> Project:
    names = ["main.cpp", *(f"h{number}.h" for number in range(length))]
    return {name: names[at + 1 : at + 2] for at, name in enumerate(names)}


def hub(includers: int) -> Project:
    return {"hub.h": ["vector"]} | {f"s{number}.cpp": ["hub.h"] for number in range(includers)}


def ring(length: int) -> Project:
    cycle = {f"h{n}.h": [f"h{(n + 1) % length}.h", f"h{n * 7 % length}.h"] for n in range(length)}
    return cycle | {f"s{number}.cpp": [f"h{number}.h"] for number in range(length)}


def page_name(path: str) -> str:
    return encode(path, keeps_case=True)


def write_xml(
    project: Project, folder: Path, *, listings: bool = True, conditional_share: float = 0
) -> Path:
    """Writes the project as Doxygen's XML, and gives the folder.

    A listing has the file's includes from line 1 on, and then one line of code. A share of them
    can be under `#ifdef`; Doxygen is made to have skipped half of those.
    """
    folder.mkdir(parents=True)
    index = "".join(
        f'<compound {refid(path)}kind="file"><name>{escape(base_name(path))}</name></compound>'
        for path in project
    )
    (folder / "index.xml").write_text(f"<doxygenindex>{index}</doxygenindex>", encoding="utf-8")
    chance = random.Random(0)
    for path, includes in project.items():
        entries: list[str] = []
        lines: list[str] = []
        for name in includes:
            is_own, draw = name in project, chance.random()
            if draw >= conditional_share / 2:
                attributes = f'{refid(name)}local="yes"' if is_own else 'local="no"'
                entries.append(f"<includes {attributes}>{escape(name)}</includes>\n")
            is_quoted = is_own and '"' not in name
            line = f'#include "{name}"' if is_quoted else f"#include <{name}>"
            is_conditional = draw < conditional_share
            lines += [f"#ifdef OPTION_{len(lines)}", line, "#endif"] if is_conditional else [line]
        listing = _listing([*lines, "int code;"]) if listings else ""
        (folder / f"{page_name(path)}.xml").write_text(
            f'<doxygen version="1.9.4">\n<compounddef id="{page_name(path)}" kind="file">\n'
            f"{''.join(entries)}<briefdescription/>\n{listing}"
            f"<location file={quoted(path)}/>\n</compounddef>\n</doxygen>\n",
            encoding="utf-8",
        )
    return folder


def _listing(lines: list[str]) -> str:
    texts = (escape(line).replace("&#x27;", "&apos;").replace(" ", "<sp/>") for line in lines)
    code = "".join(
        f'<codeline lineno="{number}"><highlight class="normal">{text}</highlight></codeline>\n'
        for number, text in enumerate(texts, start=1)
    )
    return f"<programlisting>\n{code}</programlisting>\n"


def refid(path: str) -> str:
    return f'refid="{page_name(path)}" '


def quoted(text: str) -> str:
    return f'"{escape(text)}"'


def write_maps(project: Project, folder: Path) -> Path:
    """An uncut include map per file, in the dialect of Doxygen 1.9.4. The project has no cycle."""
    folder.mkdir(parents=True)
    order = TopologicalSorter(project).static_order()
    heights: dict[str, int] = {}
    for path in order:
        heights[path] = 1 + max((heights[name] for name in project.get(path, ())), default=0)
    links = {path: f' href="${encode(base_name(path), keeps_case=True)}.html"' for path in project}
    for root in filter(project.get, project):
        areas = "".join(_areas(root, project, heights, links))
        name = encode(base_name(root), keeps_case=True)
        text = f"<map id={quoted(root)} name={quoted(root)}>\n{areas}</map>\n"
        (folder / f"{name}__incl.map").write_text(text, encoding="utf-8")
    return folder


def _areas(
    root: str, project: Project, heights: dict[str, int], links: dict[str, str]
) -> Iterator[str]:
    numbers: dict[str, int] = {}
    stack = [root]
    while stack:
        if (path := stack.pop()) not in numbers:
            numbers[path] = len(numbers) + 1
            stack += reversed(project.get(path, ()))
    children = (sorted(project.get(path, ()), key=numbers.__getitem__) for path in numbers)
    for path in dict.fromkeys([root, *(child for group in children for child in group)]):
        left, top = 137 * numbers[path] % 9000, 5 + 75 * (heights[root] - heights[path])
        link = "" if path == root else links.get(path, "")
        yield (
            f'<area shape="rect" id="node{numbers[path]}"{link} title=" " alt="" '
            f'coords="{left},{top},{left + 120},{top + 27}"/>\n'
        )
