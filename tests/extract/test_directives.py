"""The scanner of C text, by example and against a real preprocessor."""

import os
import random
import re
import subprocess

import pytest

from etl import limits
from etl.c_text.directives import scan
from etl.errors import DamagedDocumentError
from tests.support import need_program


def conditions(text, name=""):
    return {include.spelling: include.condition for include in scan(text, name).includes}


def test_every_form_with_its_line():
    text = (
        '\ufeff#include "a.h"\r\n  #  include<b//c.h> // d\n/* e\n */ #include_next <f.h>\n'
        '#import "g\\h.h"\n#inc\\\nlude \\ \n NAME(x)\n#include /* i */ "it\'s.h"'
    )
    listing = scan(text)
    assert [(i.line, i.spelling, i.form, i.is_next) for i in listing.includes] == [
        (1, "a.h", "quoted", False),
        (2, "b//c.h", "angled", False),
        (4, "f.h", "angled", True),
        (5, "g\\h.h", "quoted", False),
        (6, "NAME(x)", "macro", False),
        (9, "it's.h", "quoted", False),
    ]
    assert (listing.line_count, scan(text + "\n").line_count, scan("").line_count) == (9, 9, 0)


@pytest.mark.parametrize(
    "text",
    [
        "/*\n#include <no>\n*/",
        "// \\\n#include <no>",
        'auto s = u8R"x(\n)"\n#include <no>\n)x";',
        'auto s = "\\\n#include <no>";',
        "#define A \\\n#include <no>",
        "int a; /*\n*/ #include <no>",
        "#if 0\nit's\n#ifdef A\n#else\n#include <no>\n#endif\n#endif",
        "#if 1\n#elif A\n#include <no>\n#else\n#include <no>\n#endif",
        'auto s = "/*"; char c = \'"\'; int n = 1\'000; f(PRIxPTR"(", "\\\\"); // /*',
    ],
)
def test_what_only_looks_like_an_include(text):
    assert conditions(f"{text}\n#include <yes>\n/* */") == {"yes": None}


def test_conditions():
    text = """
        #if A || \\
            B /* both
            */ > 2
        #  ifndef C
        #    include <a>
        #  endif
        #elif defined D
        #  include <b>
        #elif 0
        #else
        #  include <c>
        #endif
        #if 0
        #else
        #  include <d>
        #endif"""
    assert conditions(text) == {
        "a": "(A || B > 2) && !defined(C)",
        "b": "!(A || B > 2) && defined(D)",
        "c": "!(A || B > 2) && !defined(D)",
        "d": None,
    }


@pytest.mark.parametrize(
    "text",
    [
        "// licence\n#ifndef G\n#define G\n@\nint a;\n#endif // G\n",
        "#if !defined(G)\n#define G 1\n@\n#endif",
        "#if ! defined G\n#define G\n@\n#endif",
        "#if !(defined(G))\n@\n#define G\n#endif",
        "#if (!defined G)\n#define G\n@\n#else\n#error twice\n#endif",
        "#ifdef G\n#error twice\n#else\n#define G\n@\n#endif",
        "#if _MSC_VER\n#pragma once\n#endif\n#ifndef G\n#define G\n@\n#endif",
        "#include <first>\n#ifndef LIB_MY_FILE_H_\n#define LIB_MY_FILE_H_\n@\n#endif\nint a;",
    ],
)
def test_a_guard_is_no_condition(text):
    assert conditions(text.replace("@", "#include <a>"), "my-file.h")["a"] is None


@pytest.mark.parametrize(
    "text",
    [
        "#ifndef G\n#define G\n@\n#endif\nint a;",
        "int a;\n#ifndef G\n#define G\n@\n#endif",
        "#ifndef G\n#define G 512\n@\n#endif",
        "#ifndef G\n#define OTHER\n@\n#endif",
        "#ifndef G\n#if A\n#define G\n#endif\n@\n#endif",
        "#ifndef H\n#define H\n#ifndef G\n#define G\n@\n#endif\n#endif",
    ],
)
def test_a_default_for_a_macro_is_no_guard(text):
    assert conditions(text.replace("@", "#include <a>"), "my-file.h") == {"a": "!defined(G)"}


def test_unmatched_lines_are_a_flaw():
    assert scan("\n#if A\n").flaw == "the #if of line 2 has no #endif"
    assert scan("#else\n#endif").flaw == "the #else of line 1 has no #if"


def test_limits():
    def nested(depth):
        return "#if A\n" * depth + "#include <a>\n" + "#endif\n" * depth

    assert len(scan(nested(limits.CONDITION_DEPTH)).includes[0].condition) < 1100
    with pytest.raises(DamagedDocumentError, match="nest deeper than the limit"):
        scan(nested(limits.CONDITION_DEPTH + 1))
    with pytest.raises(DamagedDocumentError, match="more than the limit"):
        scan("#include <a>\n" * (limits.DIRECTIVES + 1))


TESTS = ["if A", "if !B", "ifdef C", "ifndef A", "if A || B", "if B ? C : A", "if 0", "if 1"]
TESTS += ["if !A && C", "if !(defined B)", "if (A) || (C)", "if !A == B"]


def random_lines(chance, depth=0):
    for _ in range(chance.randint(1, 3)):
        yield f"#include <h{chance.getrandbits(40)}>"
        if depth < 3 and chance.random() < 0.7:
            others = [f"#el{test}" for test in chance.sample(TESTS, 2) if "def " not in test]
            for opening in [f"#{chance.choice(TESTS)}", *others, "#else"][: chance.randint(1, 4)]:
                yield opening
                yield from random_lines(chance, depth + 1)
            yield "#endif"


@pytest.mark.parametrize("run", range(int(os.environ.get("RANDOM_RUNS", "6"))))
def test_a_compiler_takes_a_line_exactly_when_its_condition_holds(run):
    chance = random.Random(run)
    text = "\n".join(line for _ in range(5) for line in random_lines(chance))
    flat = "".join(
        f"#if {test or 1}\n#include <{name}>\n#endif\n" for name, test in conditions(text).items()
    )
    macros = [f"-D{name}={chance.randint(0, 1)}" for name in "ABC" if chance.random() < 0.7]

    def taken(source):
        command = [need_program("gcc"), "-M", "-MG", "-xc", "-", *macros]
        result = subprocess.run(command, input=source, text=True, capture_output=True, check=True)
        return re.findall(r"\bh\d+", result.stdout)

    assert taken(flat) == taken(text) != []


def test_the_code_hash_outlives_a_rename_and_no_other_edit():
    def code_hash(guard, body):
        return scan(f"#ifndef {guard}\n#define {guard} 1\n{body}\n#endif\n").code_hash

    bodies = ["int a;", "int b;", "#define A 2", "#define A 10", "#define A(x) 1"]
    hashes = [code_hash("OLD_H", body) for body in bodies]
    assert hashes == [code_hash("NEW_H", f"// new.h\n#include <x>\n {body}") for body in bodies]
    assert len(set(hashes) - {None}) == len(bodies)
    assert code_hash("OLD_H", "#include <x>") is None
