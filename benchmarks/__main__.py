"""Prints the figures of docs/performance.md."""

import tempfile
from pathlib import Path

import click

from benchmarks import generate, loads
from benchmarks.databases import Databases
from benchmarks.questions import time_questions

PARTS = ["large", "maps", "site", "snapshots", "scale", "questions", "shapes"]
SHAPES = {
    "a library of 1,100 files": lambda: generate.library(1, seed=9),
    "a 500-file cycle": lambda: generate.ring(500),
    "a header with 20,000 includers": lambda: generate.hub(20_000),
    "10,000 sources that include one header of 400": lambda: generate.precompiled(10_000),
    "a 5,000-deep chain": lambda: generate.chain(5000),
}
Folder = click.Path(exists=True, file_okay=False, path_type=Path)


class Inputs:
    """The folders to load. Those that the user did not give are generated when first needed."""

    def __init__(self, scratch: Path, given_maps: Path | None) -> None:
        self._scratch, self._given_maps = scratch, given_maps

    def maps(self, times: int = 1) -> Path:
        """Gives a folder of about 11,000 maps, or of so many times that."""
        if self._given_maps and times == 1:
            return self._given_maps
        folder = self._scratch / f"maps {times}"
        if not folder.exists():
            generate.write_maps(generate.library(10 * times), folder)
        return folder

    def large_project(self, *, listings: bool, seed: int = 0) -> Path:
        """Gives the XML of 20,400 files. With listings, a fifth of the includes are conditional."""
        folder = self._scratch / f"large {listings} {seed}"
        if not folder.exists():
            project, share = generate.layered(200, seed), 0.2 if listings else 0
            generate.write_xml(project, folder, listings=listings, conditional_share=share)
        return folder

    def shape(self, title: str) -> Path:
        """Gives the XML of one of the `SHAPES`."""
        folder = self._scratch / title
        return folder if folder.exists() else generate.write_xml(SHAPES[title](), folder)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--maps", type=Folder, help="A large folder of maps. Default: generated.")
@click.option("--site", type=Folder, help="A whole HTML site, to time against parsing its pages.")
@click.option("--postgres", metavar="URL", help="Load into this throw-away server, not SQLite.")
@click.option("--runs", default=5, show_default=True)
def main(
    parts: tuple[str, ...], maps: Path | None, site: Path | None, postgres: str | None, runs: int
) -> None:
    """Run the named PARTS of the benchmark, or all."""
    with tempfile.TemporaryDirectory() as scratch:
        inputs, databases = Inputs(Path(scratch), maps), Databases(Path(scratch), postgres)
        for part in parts or PARTS:
            print(f"== {part}", flush=True)
            try:
                _run(part, inputs, site, databases, runs)
            finally:
                databases.drop_all()


def _run(part: str, inputs: Inputs, site: Path | None, databases: Databases, runs: int) -> None:
    match part:
        case "large":
            lists, listings = (inputs.large_project(listings=has) for has in (False, True))
            loads.time_large_project(lists, listings, databases, runs)
        case "maps":
            loads.time_maps(inputs.maps(), databases, runs)
        case "site" if site:
            loads.time_site(site, databases, runs)
        case "snapshots":
            loads.time_many_snapshots(inputs.maps(), databases, runs)
        case "scale":
            loads.time_scale(inputs.maps(), inputs.maps(times=10), databases, runs)
        case "questions":
            # Another seed changes nearly every include, which is the worst case for a comparison.
            old, new = (inputs.large_project(listings=True, seed=seed) for seed in (1, 0))
            time_questions(old, new, databases.new(), runs)
        case "shapes":
            for title in SHAPES:
                print(f"-- {title}")
                time_questions(inputs.shape(title), inputs.shape(title), databases.new(), runs)


if __name__ == "__main__":
    main()
