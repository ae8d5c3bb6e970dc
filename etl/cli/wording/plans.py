"""What `etl plan` says while it works, and afterwards."""

import os
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from etl.cli.long_runs import say, show_status, stopping_gently
from etl.cli.output import INTERRUPTED_STATUS, Output, is_for_people
from etl.cli.output_files import output_file
from etl.errors import EtlError
from etl.phrases import counted
from etl.toolchain.layout import configured_sources
from etl.trials.plan.cmake import cmake_file
from etl.trials.plan.records import Group, Plan, PlanProgress, Request
from etl.trials.plan.search import make_plan

_COLUMNS = ["target", "group", "source", "precompiled_headers", "reason"]
_TARGET_COLUMNS = [
    "target",
    "sources",
    "groups",
    "precompiled_headers",
    "seconds",
    "planned_seconds",
]
_WORTHWHILE_SPEED_UP = 1.2
_MOST_REASONS = 40


def planned(request: Request, file_name: str | None, form: str) -> Output:
    """Makes the plan, writes it for CMake if it has a name, and gives it as rows."""
    source_folder = _cmake_sources(request) if file_name else ""
    say(f"Running the commands of {request.database} on a scratch copy of {request.root}.")
    # Opened first, so that a name that cannot be written does not cost the whole search.
    with stopping_gently(), output_file(file_name) if file_name else nullcontext() as file:
        try:
            plan = make_plan(request, _show_progress)
        finally:
            show_status("")
        if file:
            file.write(cmake_file(plan, source_folder))

    notes = [*_reasons(plan), *_times(plan)]
    if file_name and any(group.is_changed for group in plan.groups):
        notes.append(_next_step(request, file_name))
    status = INTERRUPTED_STATUS if plan.was_interrupted else 0
    if is_for_people(form) and file_name:
        return Output(_TARGET_COLUMNS, list(_by_target(plan)), notes, status=status)
    return Output(_COLUMNS, list(_by_source(plan, request.root)), notes, status=status)


def _cmake_sources(request: Request) -> str:
    build = request.build_top
    if not ((build / "CMakeCache.txt").is_file() and (folder := configured_sources(build))):
        raise EtlError(
            f"-o writes a file for CMake, and {build} is not a CMake build. Leave it out for the "
            "same plan as a table, or add --format json."
        )
    return str(folder)


def _show_progress(progress: PlanProgress) -> None:
    """A terminal gets one line that changes. A log gets a line for each stage."""
    stage, done, total = progress
    show_status(f"{stage}: {done} of {total} done", or_log=done == total)


def _by_source(plan: Plan, root: str) -> Iterator[list[object]]:
    for number, group in enumerate(plan.groups, start=1):
        headers = group.precompiled.headers if group.precompiled else ()
        names = " ".join(h if h[0] == "<" else f'"{os.path.relpath(h, root)}"' for h in headers)
        for member in group.members:
            yield [group.target, number, member.label, names or None, member.reason]


def _by_target(plan: Plan) -> Iterator[list[object]]:
    targets = defaultdict(list)
    for group in plan.groups:
        targets[group.target].append(group)
    for target, groups in targets.items():
        part = plan._replace(groups=groups, kept_seconds=0)
        seconds = [None if plan.was_interrupted else round(s, 1) for s in part.clean_build()]
        header_count = sum(len(header.headers) for header in part.precompiled_headers())
        yield [target, _source_count(groups), len(groups), header_count, *seconds]


def _source_count(groups: Sequence[Group]) -> int:
    return sum(len(group.members) for group in groups)


def _reasons(plan: Plan) -> Iterator[str]:
    yield from plan.notes[:_MOST_REASONS]
    if (more := len(plan.notes) - _MOST_REASONS) > 0:
        yield f"And {more:,} more. --format csv gives a reason for each source."


def _times(plan: Plan) -> Iterator[str]:
    changed = _source_count([group for group in plan.groups if group.is_changed])
    if plan.was_interrupted:
        yield f"Interrupted. The plan has the {counted(changed, 'source')} proved so far."
        return
    before, after = plan.clean_build()
    yield (
        f"A clean build: {before:,.2f} -> {after:,.2f} CPU seconds of compiling, "
        f"{before / after:.1f} times as fast. Linking is not counted."
    )
    if plan.optimises_when_linking:
        yield "With -flto much of the work is in linking, so the whole build gains less than that."
    one_before, one_after = plan.rebuild()
    yield (
        f"A rebuild after an edit to one source: {one_before:,.2f} -> {one_after:,.2f} CPU seconds "
        "on average."
    )
    if before < _WORTHWHILE_SPEED_UP * after:
        yield "Little can be won here, so the plan is hardly worth keeping."


def _next_step(request: Request, file_name: str) -> str:
    option = f"-DCMAKE_PROJECT_INCLUDE={os.path.abspath(file_name)}"
    return f"Use it with: {shlex.join(['cmake', os.path.relpath(request.build_top), option])}"
