"""Sorts sources by what they can share: a group needs one target, and a header one set of flags."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from etl.toolchain import flags
from etl.toolchain.commands import Command
from etl.trials.changes.precompile import Precompiled
from etl.trials.plan.sources import Source


@dataclass(eq=False)
class Family:
    """The sources of one target that have the same flags."""

    like: Command
    waiting: list[Source]  # those that are in no proved group yet
    precompiled: Precompiled | None = None


def families_of(sources: Sequence[Source]) -> list[Family]:
    """Takes the sources that compile."""
    families: dict[object, Family] = {}
    for source in sources:
        command = source.command
        key = command.target, command.directory, command.language, command.arguments
        families.setdefault(key, Family(command, [])).waiting.append(source)
    return list(families.values())


def sharing_headers(
    families: Sequence[Family], final_programs: Collection[str]
) -> list[list[Family]]:
    """Gives the families that may get a precompiled header, with those that can share one together.

    A target has one for each language, built with its own flags and none that a source adds. To
    share one it must wait for another target, which is safe only if nothing waits for it in turn.
    """
    # A forced header would have to come second. That leaves out the targets that have a
    # precompiled header already, and any that has a source in common with one of those.
    forcing = {s.command.path for f in families if _forces_a_header(f.like) for s in f.waiting}
    plainest: defaultdict[str | None, dict[str, Family]] = defaultdict(dict)
    left_out = set()
    for family in sorted(families, key=lambda family: len(family.like.arguments)):
        plainest[family.like.target].setdefault(family.like.language, family)
        if any(source.command.path in forcing for source in family.waiting):
            left_out.add(family.like.target)

    sharers = defaultdict(list)
    for target, by_language in plainest.items():
        may_share = target in final_programs and len(by_language) == 1
        if target not in left_out:
            for language, family in by_language.items():
                sharers[(language, family.like.arguments) if may_share else family].append(family)
    return list(sharers.values())


def _forces_a_header(command: Command) -> bool:
    return any(flags.name_of(flag) == "-include" for flag in flags.grouped(command.arguments))
