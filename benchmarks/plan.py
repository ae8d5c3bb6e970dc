"""Prints what `etl plan` does to a real CMake build, for docs/performance.md.

    python -m benchmarks.plan leveldb/ scratch/ -- -DCMAKE_BUILD_TYPE=Debug

Times are CPU seconds of whole builds, linking included. The scratch folder keeps the builds, so
that their tests can be run afterwards.
"""

import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import click


def _run(*command: object) -> tuple[float, subprocess.CompletedProcess[str]]:
    began = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ended.ru_utime + ended.ru_stime - began.ru_utime - began.ru_stime, done


def _build(sources: Path, folder: Path, *options: str) -> float | None:
    """Gives the seconds of a clean build, or None if it fails."""
    shutil.rmtree(folder, ignore_errors=True)
    _run("cmake", "-GNinja", "-S", sources, "-B", folder, *options)[1].check_returncode()
    seconds, done = _run("cmake", "--build", folder)
    (folder / "build.log").write_text(done.stdout)
    return None if done.returncode else seconds


@click.command()
@click.argument("sources", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("scratch", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("options", nargs=-1)
@click.option("--group-size", "sizes", multiple=True, type=int, default=[8], show_default=True)
def main(sources: Path, scratch: Path, options: tuple[str, ...], sizes: tuple[int, ...]) -> None:
    """Builds SOURCES with CMake's OPTIONS: plainly, in CMake's own groups, and by a plan."""
    etl = sys.executable, "-m", "etl"
    database = "--db", scratch / "includes.db"
    plain = _build(sources, scratch / "plain", *options, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    if plain is None:
        sys.exit(f"The plain build fails. See {scratch}/plain/build.log.")
    _run(*etl, "load", scratch / "plain/compile_commands.json", *database, "--snapshot", "plain")
    print(f"plain: {plain:.1f} s", flush=True)

    def speed_up(seconds: float | None) -> str:
        return f"{seconds:.1f} s = {plain / seconds:.2f}x" if seconds else "fails"

    for size in sizes:
        plan = scratch / f"plan-{size}.cmake"
        cost, done = _run(*etl, "plan", "-o", plan, "--group-size", size, *database)
        plan.with_suffix(".log").write_text(done.stdout + done.stderr)
        if not (printed := re.search(r"A clean build: (\S+ -> \S+)", done.stdout)):
            sys.exit(done.stderr)
        planned = _build(
            sources, scratch / f"plan-{size}", *options, f"-DCMAKE_PROJECT_INCLUDE={plan}"
        )
        blind = "-DCMAKE_UNITY_BUILD=ON", f"-DCMAKE_UNITY_BUILD_BATCH_SIZE={size}"
        unity = _build(sources, scratch / f"unity-{size}", *options, *blind)
        print(
            f"groups of {size}: planned {speed_up(planned)}; CMake's own {speed_up(unity)}; "
            f"printed {printed[1]} s; planning took {cost / plain:.1f} clean builds",
            flush=True,
        )


if __name__ == "__main__":
    main()
