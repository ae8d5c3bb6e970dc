"""Takes out of a compile command all that would write a file or change the form of its output."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeAlias

from etl.file_kinds import extension, is_source

# A flag with the value that follows it, if any: ("-O2",) or ("-include", "config.h").
Flag: TypeAlias = tuple[str, ...]

_OUTPUTS_WITH_VALUE = re.compile(
    r"""-o | --output | -M[FTQJ] | -dependency-(file|dot) | -header-include-file
    | --?serialize-diagnostics | -serialize-diagnostic-file | -diagnostic-log-file
    | -aux-info | --?dump(base|base-ext|dir) | -index-store-path | -index-unit-output-path
    | -gen-cdb-fragment-path | -module-dependency-dir | -fmodules-user-build-path
    | -opt-record-file | -split-dwarf-(file|output) | -coverage-(notes|data)-file""",
    re.VERBOSE,
)
_OTHERS_WITH_VALUE = re.compile(
    r"""-[ABDFILTUeluxz] | -i(nclude|nclude-pch|macros|quote|system|system-after|dirafter)
    | -i(prefix|withprefix|withprefixbefore|sysroot|withsysroot|multilib|framework|vfsoverlay)
    | -X(clang|preprocessor|assembler|linker|arch_\w+) | -(arch|target|mllvm|framework|specs)
    | -load | -(add-)?plugin | -plugin-arg-.*
    | --(include|imacros|param|sysroot|language|config|define-macro|include-directory)""",
    re.VERBOSE,
)
_UNWANTED = re.compile(
    r"""
    # What to make, and where.
      -[cSE] | --(compile|assemble|preprocess|precompile|analyze) | -fsyntax-only | -emit-.*
    | -o(?!bjc|penmp).+ | --output(-pch)?=.*
    # Dependency files.
    | -M(M?D?|[GPV]|[FTQJ].+) | --(write-)?(user-)?dependencies | -fdeps-.*
    # Files on the side.
    | --?save-(temps|stats).* | --?coverage | -ftest-coverage | -fprofile-note=.* | -gsplit-dwarf.*
    | -f(dump-|opt-info|stack-usage|callgraph-info|time-trace|proc-stat-report|compare-debug).*
    | -f(save-optimization-record|optimization-record-|crash-diagnostics).* | -stats-file=.*
    | -aux-info=.* | -time(=.*)? | -Wa,(.*,)?(-a[cdghlmns]*|--?MD)([=,].*)?
    # Caches of modules and headers, which also hide the headers that they stand for.
    | -f(cxx-)?modules(-ts|-cache-path=.*)? | -fmodule-(output|mapper|header|only).*
    | -fimplicit-module(s|-maps) | -fpch-(preprocess|deps)
    # The form of the preprocessor's output, and of messages.
    | -[PCHv] | -CC | -d[DIMNU]+ | -\#\#\# | --(verbose|no-line-commands|comments.*|trace-includes)
    | -f(directives-only|rewrite-includes|use-line-directives|minimize-whitespace|debug-cpp)
    | -fdiagnostics-(color|format|add-output|set-output).* | -fcolor-diagnostics
    | -fmessage-length=.*
    """,
    re.VERBOSE,
)
_OUTPUT = re.compile(r"(?:-o |--output[ =]|-o(?!bjc|penmp|pt-))(.+)")
_LANGUAGE = re.compile(
    r"(?:-x |--language[ =])(.+)|-x((?:objective-)?c(?:\+\+)?(?:-.+)?|assembler.*|cuda|hip|cl|none)"
)
# GCC takes any start of a long option for the whole, as in `--write-dep`.
_LONG_UNWANTED = (
    " --write-dependencies --write-user-dependencies --dependencies --user-dependencies"
    " --print-missing-file-dependencies --save-temps --coverage --no-line-commands"
    " --comments-in-macros --trace-includes --verbose --preprocess --assemble --compile"
)
_FORCES_A_HEADER = re.compile(r"--?(include(?!-)|imacros)=?")
_DEFINES_A_MACRO = re.compile(r"-D|--define-macro=?")
_PASSES_ON = ("-Xclang", "-Xpreprocessor")
_TAKE_A_FILE_WHEN_PASSED_ON = ("-MD", "-MMD")  # as in `-Wp,-MD,a.d`
_LINKER_INPUTS = ("o", "obj", "a", "so", "dylib", "s")


def grouped(words: Sequence[str]) -> Iterator[Flag]:
    """Gives each flag together with its value. A file to compile is a group of one."""
    position = 0
    while position < len(words):
        # `-Xclang -include -Xclang config.h` is one flag with one value.
        step = 2 if words[position] in _PASSES_ON and position + 1 < len(words) else 1
        name = words[position + step - 1]
        has_value = _takes_value(name) or (step == 2 and name in _TAKE_A_FILE_WHEN_PASSED_ON)
        length = step * (2 if has_value else 1)
        yield tuple(words[position : position + length])
        position += length


def name_of(flag: Flag) -> str:
    """Gives the flag's own word, without an `-Xclang` before it or a value after it."""
    return flag[1] if flag[0] in _PASSES_ON and len(flag) > 1 else flag[0]


def language(words: Sequence[str]) -> str | None:
    """Gives the language that the last `-x` names. Intel's `-xHost` names a processor."""
    if not any(word.startswith(("-x", "--language")) for word in words):
        return None
    named = (_LANGUAGE.fullmatch(" ".join(flag)) for flag in grouped(words))
    return next((found[1] or found[2] for found in reversed(list(named)) if found), None)


def for_each_architecture(flags: list[Flag]) -> list[list[Flag]]:
    """With several `-arch`, Apple's compilers run once for each. `-E` takes only one."""
    architectures = dict.fromkeys(flag for flag in flags if flag[0] == "-arch")
    if len(architectures) < 2:
        return [flags]
    return [[*(flag for flag in flags if flag[0] != "-arch"), each] for each in architectures]


def output(flags: Sequence[Flag]) -> str | None:
    """Gives the file that `-o` names."""
    named = (_OUTPUT.fullmatch(" ".join(flag)) for flag in reversed(flags) if "-o" in flag[0])
    return next((found[1] for found in named if found), None)


def forced_headers(arguments: Sequence[str]) -> list[str]:
    """Gives the name that each `-include` or `-imacros` of a command has."""
    return _values(arguments, _FORCES_A_HEADER)


def macro_values(arguments: Sequence[str]) -> list[str]:
    """Gives the value that each `-D` of a command has."""
    return [definition.partition("=")[2] for definition in _values(arguments, _DEFINES_A_MACRO)]


def path_in(word: str) -> str:
    """Gives the part of a word that could be a path: `a` in `a`, `-Ia`, `-Ba` and `--specs=a`."""
    if not word.startswith("-"):
        return word
    if word.startswith(("-I", "-B")):
        return word[2:]
    return word.rpartition("=")[2] if "=" in word else ""


def possible_files(arguments: Sequence[str]) -> set[str]:
    """Gives what a command's flags may name as a file to read. No macro's value is among them."""
    others = (flag for flag in grouped(arguments[1:]) if not macro_values(flag))
    return {path for flag in others for word in flag if (path := path_in(word))}


def _values(arguments: Sequence[str], option: re.Pattern[str]) -> list[str]:
    """Finds an option's values in every spelling: joined, apart, or passed on by the driver."""
    words = [
        part
        for word in arguments
        if word not in _PASSES_ON
        for part in (word.split(",")[1:] if word.startswith("-Wp,") else [word])
    ]
    return [
        word[found.end() :] or following
        for word, following in pairwise([*words, ""])
        if (found := option.match(word))
    ]


def harmless(flags: Sequence[Flag]) -> Iterator[Flag]:
    """Gives the flags that only say how to compile: no outputs, and no files to compile."""
    for flag in flags:
        name = name_of(flag)
        if name.startswith("-Wp,"):
            yield from _harmless_for_preprocessor(name.split(",")[1:])
        elif not (_is_unwanted(name) or _is_input(flag[0]) or name == "--"):
            yield flag


def _harmless_for_preprocessor(words: list[str]) -> Iterator[Flag]:
    words = ["-MF" if word in _TAKE_A_FILE_WHEN_PASSED_ON else word for word in words]
    if kept := [word for flag in grouped(words) if not _is_unwanted(flag[0]) for word in flag]:
        yield (",".join(["-Wp", *kept]),)


@cache
def _takes_value(word: str) -> bool:
    return bool(_OUTPUTS_WITH_VALUE.fullmatch(word) or _OTHERS_WITH_VALUE.fullmatch(word))


@cache
def _is_unwanted(word: str) -> bool:
    is_shortened = len(word) > 4 and f" {word}" in _LONG_UNWANTED
    return is_shortened or bool(_OUTPUTS_WITH_VALUE.fullmatch(word) or _UNWANTED.fullmatch(word))


def _is_input(word: str) -> bool:
    return not word.startswith("-") and (is_source(word) or extension(word) in _LINKER_INPUTS)
