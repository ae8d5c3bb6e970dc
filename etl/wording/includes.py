"""The words for one include, and for a chain of them."""

from collections.abc import Sequence

from etl.query.graph import Step

NO_CHAIN = "no full chain of includes is known"
_REASONS = {
    "skipped": "Doxygen skipped the line",
    "unresolved": "the name could mean this file",
    "namesake": "a system header has the same name",
}


def place(file: str, line: int | None) -> str:
    """Gives `file:line` as editors and compilers write it, or the file if the line is unknown."""
    return file if line is None else f"{file}:{line}"


def when_taken(step: Step) -> str:
    """Gives what an include depends on, such as `if defined(_WIN32)`. Empty if on nothing."""
    parts = [f"if {step.condition}"] if step.condition else []
    if reason := step.reason_beyond_condition:
        parts.append(_REASONS[reason])
    return "; ".join(parts)


def include_text(step: Step) -> str:
    """Gives "a.h:3 -> b.h", with a remark if it is not a plain line."""
    return f"{place(step.file, step.line)} -> {step.header}{_remark(step)}"


def chain_text(steps: Sequence[Step]) -> str:
    """Gives "a.cpp:1 -> b.h:7 -> c.h", with a remark at each step that is not a plain line."""
    places = [place(step.file, step.line) + _remark(step) for step in steps]
    return " -> ".join([*places, steps[-1].header])


def _remark(step: Step) -> str:
    if step.condition or step.reason:
        return f" ({when_taken(step)})"
    return " (forced by the compiler)" if step.evidence == "forced" else ""
