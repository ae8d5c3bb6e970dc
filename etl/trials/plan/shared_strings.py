"""Finds the constants that a header gives to several sources, where one copy will do for all.

A `const std::string` in a header is a variable of each source that includes it, like any other
static. Nothing can tell the copies apart, so it need not keep those sources out of one group.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence

from etl.trials.checks.assembly import LOCAL
from etl.trials.checks.initialisers import initialisers_can_show
from etl.trials.checks.objects import readable
from etl.trials.plan.sources import Source
from etl.trials.workspace.workspace import Workspace

_NOT_IN_CODE = re.compile(r"\(anonymous namespace\)::|\[abi:\w+\]")
_QUESTION = """#include "{source}"
#include <string>
#include <type_traits>
template <class T>
using etl_is_constant = std::is_same<typename std::remove_all_extents<T>::type, const std::string>;
"""


def shared_variables(sources: Sequence[Source]) -> dict[tuple[Source, ...], list[str]]:
    """Gives the names of the variables that several of these sources have, by those sources."""
    owners = defaultdict(list)
    for source in sources:
        for name in sorted(source.variables):
            owners[name].append(source)
    shared = defaultdict(list)
    for name, its_owners in owners.items():
        if len(its_owners) > 1:
            shared[tuple(its_owners)].append(name)
    return shared


def mark_constants(workspace: Workspace, sources: Sequence[Source]) -> None:
    """Takes sources with the same flags, and sets their `constants`."""
    for owners, names in shared_variables(sources).items():
        units = (alone.code.assembly for source in owners for alone in source.settings)
        may_be_strings = all(source.initialisers for source in owners)
        if (
            may_be_strings
            and not any(map(initialisers_can_show, units))
            and _are_constant_strings(workspace, owners[0], names)
        ):
            for source in owners:
                source.constants |= set(names)


def _are_constant_strings(workspace: Workspace, source: Source, names: Sequence[str]) -> bool:
    """Assembly has no types, so this asks the compiler."""
    text = _QUESTION.format(source=source.command.path)
    for name in names:
        in_code = _NOT_IN_CODE.sub("", readable(name.removesuffix(LOCAL)))
        text += f'static_assert(etl_is_constant<decltype(::{in_code})>::value, "");\n'
    question = workspace.add_file("question.cpp", os.fsencode(text))
    return not workspace.run(source.settings[0].unit.with_source(question), "-fsyntax-only").error
