"""Listings, Doxygen's copies of a file's text: `*_source.html`, and `<programlisting>` in XML.

They are most of a site's bytes, so their markup is taken out as text and no tree is built. Its
colours are no guide: they run on past the end of a string, and some kinds of file have none.
By default Doxygen leaves out documentation comments, so that line numbers have gaps.
"""

import re

from etl import limits
from etl.c_text.directives import scan
from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.markup import without_entities
from etl.records.listing import Listing

# From 1.8.1 a line's number is in a span. Before that it is plain text or a link.
_HTML_LINE = re.compile(
    r'<a (?:id="?l\d+"? )?name="?l(\d{5,9})"?(?: id="?l\d+"?)?></a>'
    r'(?:<span class="?lineno"?>)?(?:<a [^<>]*>)?\s*\d+'
)
# Under CLANG_ASSISTED_PARSING the later lines of a comment or a raw string have no anchor.
_LINE_WITHOUT_ANCHOR = re.compile(r'<div class="?line"?>(?=<span class="?lineno"?>\s*(\d{1,9})<)')
_END_OF_HTML_LINE = re.compile(r"</div>|</pre>")
_XML_LINE = re.compile(r'<codeline(?: lineno="(\d{1,9})")?[^<>]*>')
_TAGS = re.compile(r"<[a-z/!][^>]*+>?(?:<[a-z/!][^>]*+>)?")  # two at a time is quicker
# A C++20 header unit and an IDL import pull a file in too, and only new Doxygens record them.
_IMPORT = re.compile(r'^[ \t]*(?:export[ \t]+)?import[ \t]*(?=["<][^\n;]*;)', re.MULTILINE)
_INCLUDE = re.compile(r'#[ \t]*(?:include|import)\w*[ \t]*["<\\]')
_DIRECTIVE = re.compile(r"#[ \t]*(?:include|import|if|el|endif)")
_LEADING_COMMENT = re.compile(r"^(?:\s*/\*.*?\*/)*[\s/*]*")
_FREE_TEXT = re.compile(r"//|/\*|\*/|^\s*#\s*(?:define|error|warning|pragma)")


def read_html_listing(markup: str, name: str) -> Listing | None:
    """Takes a `*_source.html` page from the start of its code on, and the file's base name.

    Gives None if the code has no numbered lines, as that of an unknown language once had not.
    """
    markup = markup.partition('<div class="ttc"')[0]  # the tooltips, which can outweigh the code
    markup = _LINE_WITHOUT_ANCHOR.sub(lambda line: f'<a name="l{line[1]:0>5}"></a>', markup)
    parts = _split_lines(markup, _HTML_LINE)
    parts[-1] = _END_OF_HTML_LINE.split(parts[-1], maxsplit=1)[0]
    numbers, lines = list(map(int, parts[1::2])), parts[2::2]
    if markup.count('<span class="lineno">') > len(lines):
        raise DamagedDocumentError("some of its lines have lost their numbers")
    return None if _TAGS.sub("", parts[0]).strip() else _read_lines(numbers, lines, name)


def read_xml_listing(markup: str, name: str) -> Listing:
    """Takes a `<programlisting>`, and the file's base name."""
    parts = _split_lines(markup.replace("<sp/>", " "), _XML_LINE)
    # The lines of a language that Doxygen does not know have no numbers, and no gaps either.
    numbers = [int(number or position) for position, number in enumerate(parts[1::2], start=1)]
    return _read_lines(numbers, parts[2::2], name)


def _split_lines(markup: str, start: re.Pattern[str]) -> list[str]:
    """Gives what is before the first line, and then the number and the markup of each.

    Only the markup tells where a line starts: a minified page has no line breaks.
    """
    parts = start.split(markup.replace("\r", "").replace("\n", ""), limits.LISTING_LINES + 1)
    if len(parts) // 2 > limits.LISTING_LINES:
        raise _too_large(limits.LISTING_LINES, "lines")
    return parts


def _too_large(limit: int, unit: str) -> DamagedDocumentError:
    return DamagedDocumentError(f"its code has more than the limit of {limit:,} {unit}")


def _read_lines(numbers: list[int], lines: list[str], name: str) -> Listing:
    text = without_entities(_TAGS.sub("", "\n".join(lines)))
    if len(text) > limits.LISTING_CHARACTERS:
        raise _too_large(limits.LISTING_CHARACTERS, "characters")
    if text.count("\n") < len(lines) - 1:
        raise DamagedDocumentError("a tag in its code is not closed")
    listing = scan(_IMPORT.sub("#import ", text) if "import" in text else text, name, numbers)
    listing.line_count = max(numbers, default=0)
    if joined := _joined_line(text, numbers):
        listing.flaw = f"Doxygen joined line {joined} to a later one when it left a comment out"
    return listing


def _joined_line(text: str, numbers: list[int]) -> int | None:
    """The first line that has swallowed a directive.

    Doxygen drops the line break before a documentation comment with the comment. If a directive
    follows the comment on its last line, it is then shown at the end of the line before.
    """
    if not numbers or numbers[-1] == len(numbers):
        return None
    for line, number, following in zip(text.split("\n"), numbers, numbers[1:], strict=False):
        if following > number + 1 and "#" in line and _has_late_directive(line):
            return number
    return None


def _has_late_directive(line: str) -> bool:
    """Comments and messages often speak of an #if, so in those only a whole include counts."""
    pattern = _INCLUDE if _FREE_TEXT.search(line) else _DIRECTIVE
    line = _LEADING_COMMENT.sub("", line)
    late = pattern.search(line, 1)
    return late is not None and line.replace("'\"'", "").count('"', 0, late.start()) % 2 == 0
