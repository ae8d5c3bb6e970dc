import unicodedata
from typing import NamedTuple

import pytest

from etl.errors import EtlError
from etl.query.globs import only_and_exclude, select


class File(NamedTuple):
    label: str
    path: str | None
    kind: str


DECOMPOSED = unicodedata.normalize("NFD", "src/café.h")
OWN = ["src/a.cpp", "src/deep/B.h", DECOMPOSED, "third_party/z/z.h", "#odd.h"]
EXTERNALS = ["Windows.h", "sys\\types.h", "queue", "QWidget"]
FILES = [
    *(File(path, path, "header") for path in OWN),
    *(File(label, f"/usr/include/{label}", "external") for label in EXTERNALS),
]


def labels(files):
    return [file.label for file in files]


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        ([], OWN + EXTERNALS),
        (["*.cpp"], ["src/a.cpp"]),
        (["src/*.h"], [DECOMPOSED]),
        (["src/"], OWN[:3]),
        (["src"], OWN[:3]),
        (["./src/deep/**"], ["src/deep/B.h"]),
        (["src\\deep\\*.h"], ["src/deep/B.h"]),
        (["café.h"], [DECOMPOSED]),
        ([DECOMPOSED], [DECOMPOSED]),
        (["#odd.h"], ["#odd.h"]),
        (["windows.h"], ["Windows.h"]),
        (["<WIN*.h>"], ["Windows.h"]),
        (["sys/*.h"], ["sys\\types.h"]),
        (["Q*"], ["QWidget"]),
        (["Q*", "queue", "!<qwidget>"], ["queue"]),
        (["!src/**"], OWN[3:] + EXTERNALS),
        (["z.h", "*.cpp", "!third_party/"], ["src/a.cpp"]),
        (["**", "!third_party/", "!src"], OWN[4:] + EXTERNALS),
        (["src/", "!*.h", "B.h"], OWN[:2]),
        (only_and_exclude(["src/"], ["deep/"]), ["src/a.cpp", DECOMPOSED]),
    ],
)
def test_what_globs_choose(globs, expected):
    selection = select(globs, FILES)
    assert (labels(selection.matched), selection.perhaps) == (expected, [])


@pytest.mark.parametrize(
    ("globs", "message"),
    [
        (["src/", "bil/**"], r"bil/\*\* matches no file.$"),
        (["**", "!thirdparty/"], "!thirdparty/ matches no file"),
        (["usr/**"], "matches no file"),
        (["b.h"], "The nearest is src/deep/B.h"),
        (["deep/*.h"], "The nearest is src/deep/B.h"),
        (["!third_party/", "**"], "undone by a later one"),
        (["[z-a].h"], "not a valid glob"),
        ([""], "not a valid glob"),
        (["!"], "not a valid glob"),
        (["!!a"], "not a valid glob"),
    ],
)
def test_a_glob_that_does_nothing_is_refused(globs, message):
    with pytest.raises(EtlError, match=message):
        select(globs, FILES)


def test_a_glob_may_be_allowed_to_match_nothing():
    assert select(["boost/**", "!boost/config.hpp"], FILES, may_be_absent=True).matched == []


@pytest.mark.parametrize(
    ("globs", "matched", "perhaps"),
    [
        (["*.h"], ["lost.h", "src/a.h"], []),
        (["src/**"], ["src/a.h"], ["lost.h"]),
        (["src/a.h"], ["src/a.h"], []),
        (["*.h", "!vendor/"], ["src/a.h"], ["lost.h"]),
        (["src/**", "!lost.h"], ["src/a.h"], []),
    ],
)
def test_a_file_of_unknown_path_may_match(globs, matched, perhaps):
    selection = select(
        globs, [File("lost.h", None, "header"), File("src/a.h", "src/a.h", "header")]
    )
    assert (labels(selection.matched), labels(selection.perhaps)) == (matched, perhaps)
