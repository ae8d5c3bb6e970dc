"""A quick way through the commonest maps: rectangles only, to the letter as Graphviz writes them.

A large site has a million such areas, and an XML parser makes a dictionary of each. Here one
regular expression splits the text, and the parser sees each distinct link only once. Any other
map is left to the parser, which the tests hold this module to.
"""

import re
from functools import lru_cache

from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.markup import integers, parse_attributes, restore
from etl.records.doxygen import Link, Map

_OPENING = re.compile(r'<map id="[^"]+" name="[^"]*">\n')
_AREA = re.compile(
    r'<area shape="rect" id="node([0-9]+)" ((?:href="[^"]*" |)title="[^"]*") '
    r'alt="" coords="([0-9]+,[0-9]+,[0-9]+,[0-9]+)"/>\n'
)


def read_plain_map(name: str, text: str) -> Map | None:
    """Takes a picture's name and the text of its map. Gives None unless the map is a plain one."""
    # The text before each area, then that area's number, link and coordinates; last, the rest.
    pieces = _AREA.split(text)
    opening, *between, closing = pieces[0::4] if len(pieces) > 1 else ("", "")
    if any(between) or closing != "</map>\n" or not _OPENING.fullmatch(opening):
        return None
    try:
        path = parse_attributes(opening + closing)[0]["id"]
        links = list(map(_link, pieces[2::4]))
    except DamagedDocumentError:
        return None
    numbers = integers(",".join(pieces[1::4]), len(links))
    coords = integers(",".join(pieces[3::4]), 4 * len(links))
    if numbers is None or coords is None or path == "G":
        return None
    has_root = links[0][0] is None
    return Map(name, restore(path), links, numbers, coords.reshape(-1, 4), has_root)


@lru_cache(maxsize=100_000)
def _link(attributes: str) -> Link:
    """Equal links become one object, which is then sent to the main process once per batch."""
    (area,) = parse_attributes(f"<area {attributes}/>")
    return area.get("href"), area["title"]
