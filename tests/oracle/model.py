"""The right answers about a project, by plain search. It shares no code with the product."""

from collections import Counter
from posixpath import dirname
from typing import NamedTuple


class Line(NamedTuple):
    """An #include line."""

    file: str
    number: int
    header: str
    test: str | None

    def is_taken(self, is_fast):
        return self.test != ("ifndef" if is_fast else "ifdef")


def search(start, lines):
    """Gives the depth of each header that the lines lead to from the start."""
    depths, frontier, depth = {}, {start}, 0
    while frontier:
        depth += 1
        frontier = {line.header for line in lines if line.file in frontier} - {start, *depths}
        depths |= dict.fromkeys(frontier, depth)
    return depths


def met_from(start, lines):
    """Gives those of the lines that stand in the start, or in a header that it leads to."""
    reached = {start, *search(start, lines)}
    return {line for line in lines if line.file in reached}


class Model:
    """What a snapshot of one version must say. A subclass has what its input can see."""

    def __init__(self, project):
        self.project = project
        self.sources = sorted({command.source for command in project.commands})

    def lines_in(self, names):
        return {
            Line(name, number, *include)
            for name in names
            for number, (_, include) in enumerate(self.project.lines(name), start=1)
            if include
        }

    def kind(self, name):
        if name in self.project.externals:
            return "external"
        return "source" if name in self.sources else "header"

    @property
    def own_files(self):
        return [name for name in self.files if self.kind(name) != "external"]

    @property
    def headers(self):
        return [name for name in self.files if self.kind(name) != "source"]

    def obeyed_by(self, file):
        """The lines that count for a file. For a header, those that count for any source."""
        return met_from(file, self.taken)

    def depths(self, file):
        return search(file, self.obeyed_by(file))

    def possible(self, file):
        return search(file, self.taken | self.skipped).keys() - search(file, self.taken).keys()

    def includers(self, header):
        return {f: depth for f in self.files if (depth := self.depths(f).get(header))}

    def rebuilt_by(self, header):
        return [source for source in self.sources if header in self.depths(source)]

    def weigh(self, names, externals=True):
        counted = [name for name in names if externals or self.kind(name) != "external"]
        return sum(self.size(name) or 0 for name in counted)

    def total_lines(self, file, externals=True):
        return self.weigh([file, *self.depths(file)], externals)

    def brought_lines(self, header, externals=True):
        return self.size(header) and sum(
            self.weigh({header, *search(header, self.obeyed_by(source))}, externals)
            for source in self.rebuilt_by(header)
        )

    def is_named(self, header):
        return any(header == named for _, named in self.own_includes())

    def includes(self):
        """Gives the number of the line that stands for each (file, header): a plain one if any."""
        ordered = sorted(self.taken, key=lambda line: (line.test is not None, line.number))
        return {(line.file, line.header): line.number for line in reversed(ordered)}

    def own_includes(self):
        return {pair: n for pair, n in self.includes().items() if pair[0] in self.own_files}

    def lost_by_cut(self, file, header):
        """Deletes the include with its repeats, and lists what each source then lacks."""
        lost = []
        for source in self.sources:
            left = {n for n in self.obeyed_by(source) if (n.file, n.header) != (file, header)}
            lost += self.depths(source).keys() - search(source, left).keys()
        return lost

    def chain(self, file, header):
        """The shortest chain, and of several the first by names."""
        lines, chains = self.obeyed_by(file), [[file]]
        for _ in range(self.depths(file)[header]):
            chains = [[*c, line.header] for c in chains for line in lines if line.file == c[-1]]
        return min(chain for chain in chains if chain[-1] == header)

    def cycles(self):
        groups = {
            frozenset([file, *(h for h in self.depths(file) if file in self.depths(h))])
            for file in self.headers
        }
        return {group for group in groups if len(group) > 1}

    def directory_includes(self):
        folders = Counter(
            (dirname(file) or ".", dirname(header) or ".")
            for file, header in self.own_includes()
            if self.kind(header) != "external"
        )
        return {(*pair, count) for pair, count in folders.items() if pair[0] != pair[1]}


class CompilerModel(Model):
    """A compiler sees inside externals, and only what the build reads."""

    def __init__(self, project):
        super().__init__(project)
        lines = self.lines_in(project.files | project.externals)
        self.units = {
            command: met_from(command.source, {n for n in lines if n.is_taken(command.is_fast)})
            for command in project.commands
        }
        self.taken, self.skipped = set().union(*self.units.values()), set()
        self.files = sorted({*self.sources, *(line.header for line in self.taken)})

    def obeyed_by(self, file):
        own = [lines for command, lines in self.units.items() if command.source == file]
        return set().union(*own) if own else super().obeyed_by(file)

    def read_by(self, command):
        return {command.source, *search(command.source, self.units[command])}

    def rebuild_lines(self, header):
        return sum(self.weigh(read) for read in map(self.read_by, self.units) if header in read)

    def size(self, name):
        return (self.project.files | self.project.externals)[name].code_count


class DoxygenModel(Model):
    """Doxygen sees every file of the project, without FAST, and only the names of externals."""

    def __init__(self, project):
        super().__init__(project)
        lines = self.lines_in(project.files)
        self.taken = {line for line in lines if line.is_taken(is_fast=False)}
        self.skipped, self.units = lines - self.taken, {}
        self.files = sorted({*project.files, *(line.header for line in lines)})

    def rebuild_lines(self, header):
        return None

    def size(self, name):
        return len(self.project.lines(name)) if name in self.project.files else None


def causes(smaller, larger, file):
    """The includes that lead from what a file has in both versions to what it has in one."""
    kept = {file, *smaller.depths(file)}
    return {
        (n.file, n.header)
        for n in larger.obeyed_by(file)
        if n.file in kept - {n.header} and n.header not in kept
    }
