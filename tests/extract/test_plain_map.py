"""The quick reader of plain maps, against the XML parser."""

import os
import random

import msgspec

from etl.extract.doxygen.readers import image_map
from etl.extract.doxygen.readers.plain_map import read_plain_map
from tests.support.maps import map_text

TEXT = map_text("src/x&#45;y.cpp", "a_8h", None, "d4/d09/b_8h").replace(
    'title=" "', 'title="Named &foo; &lt;é&gt;"', 2
)
PIECES = ['"', "<", ">", "&", "&#10;", "&#0;", "\n", "\t", "\x01", " ", "7", ",", "-", "G", "٣", ""]


def as_json(map_):
    return msgspec.json.encode(map_, enc_hook=lambda array: array.tolist())


def parsed(text):
    """Text before the map is allowed, and makes it not plain."""
    assert read_plain_map("x", f" {text}") is None
    return image_map.read("x.map", f" {text}").maps[0]


def test_a_plain_map_is_read_as_the_parser_reads_it():
    assert as_json(read_plain_map("x", TEXT)) == as_json(parsed(TEXT))
    assert read_plain_map("x", TEXT).path == "src/x-y.cpp"


def test_a_changed_map_is_read_alike_or_left_to_the_parser():
    chance, taken = random.Random(0), 0
    runs = int(os.environ.get("MUTATIONS", "2000"))
    for _ in range(runs):
        at = chance.randrange(len(TEXT))
        text = TEXT[:at] + chance.choice(PIECES) + TEXT[at + chance.choice([0, 1, 1, 9]) :]
        if quick := read_plain_map("x", text):
            taken += 1
            assert as_json(quick) == as_json(parsed(text)), text
    assert taken > runs / 10
