"""Damaged input gives a message, never a traceback. Set MUTATIONS for a longer run."""

import os
import random
import shutil

import pytest

from etl.errors import EtlError
from etl.extract.doxygen.claims import Claim
from etl.extract.doxygen.reading import read_document, read_sites
from etl.extract.doxygen.survey import Found, survey
from etl.records.doxygen import Site
from etl.records.snapshot import Options
from etl.transform.snapshot import transform
from etl.workers import Workers
from tests.support import SEEDS
from tests.support.doxygen import keep_only, run_doxygen
from tests.support.maps import map_text, write_files
from tests.support.random_code import RandomCode
from tests.support.trees import write_tree

CASES = int(os.environ.get("MUTATIONS", "120"))
PIECES = [b"<", b">", b'"', b"&", b"\xff", b"\x1b", b"-", b"9" * 30, b"/", b"_8", b"0", b",", b" "]
PIECES += [b"#", b"/*", b"\\", b"\n#endif", b"#if 0", b"R&quot;(", b"<codeline>", b"</div>"]


def mutate(data, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        lines = data.split(b"\n")
        one, other = chance.randrange(len(lines)), chance.randrange(len(lines))
        data = chance.choice(
            [
                data[:at],
                data[:at] + chance.choice(PIECES) + data[at + chance.randint(0, 2) :],
                data[:at] + data[at + chance.randint(1, 40) :],
                b"\n".join(lines[:one] + lines[one + 1 :]),
                b"\n".join([*lines[:one], lines[other], *lines[one:]]),
            ]
        )
    return data


def read(folder):
    with Workers() as workers:
        return read_sites(survey([folder], workers).sites, workers, lambda _: None)


def tables_of(site):
    return {rows.table for rows in transform(site, Options(), Workers()).rows}


@pytest.mark.parametrize(
    ("kind", "folder", "kept"),
    [
        ("map", "png/html", "*.map"),
        ("map", SEEDS, "*"),
        ("html", "png/html", "*"),
        ("svg", "svg/html", "*.svg"),
        ("xml", "png/xml", "*"),
    ],
)
def test_mutated_documents(site, svg_site, kind, folder, kept):
    if folder != SEEDS:
        folder = keep_only({"png": site, "svg": svg_site}[folder[:3]] / folder[4:], kept)
    assert_survives(folder, lambda d: d.format == kind and d.content != type(d.content)(), kind)


@pytest.mark.parametrize("output", ["html", "xml"])
def test_mutated_listings(tmp_path, output):
    write_tree(RandomCode(2).tree, tmp_path / "src")
    out = run_doxygen({}, tmp_path, HAVE_DOT="NO")
    assert_survives(out / output, lambda document: document.content.listed, output)


def assert_survives(folder, is_target, kind):
    (sound,) = read(folder)
    targets = list(filter(is_target, sound.documents))
    chance, outcomes = random.Random(kind), set()
    for _ in range(CASES):
        target = chance.choice(targets)
        data = mutate((folder / target.path).read_bytes(), chance)
        claim = Claim(str(folder), target.path, kind, len(data), "")
        damaged = read_document(Found(target.path, claim), data)
        documents = [damaged if document is target else document for document in sound.documents]
        assert "includes" in tables_of(Site(sound.origin, documents))
        outcomes.add(damaged.error is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_mutated_archives(tmp_path, kind):
    archive = tmp_path / shutil.make_archive(tmp_path / "seeds", kind, SEEDS)
    data, chance, refusals = archive.read_bytes(), random.Random(kind), 0
    for _ in range(CASES):
        archive.write_bytes(mutate(data, chance))
        try:
            read(archive)
        except EtlError:
            refusals += 1
    assert refusals


def test_entities_read_no_file_and_do_not_expand(etl, tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    secret = (tmp_path / "secret").as_uri()
    prologue = f'<!DOCTYPE x [<!ENTITY s SYSTEM "{secret}"><!ENTITY e0 "ha">{laughs}]>'
    files = {
        "a_8h__incl.map": prologue + map_text("a.h", "b_8h").replace('" "', '"&s;&e12;"'),
        "c_8h.xml": f'{prologue}<doxygen><compounddef id="c_8h" kind="file">'
        '<includes local="no">&s;&e12;</includes><location file="c.h"/></compounddef></doxygen>',
    }
    etl("load", write_files(tmp_path / "in", files))
    assert etl.pairs() == {("a.h", "b.h"), ("c.h", "&s;&e12;")}
    assert etl.rows("SELECT DISTINCT title FROM links") == [("&s;&e12;",)]
