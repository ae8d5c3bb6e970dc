"""Whatever a name holds, Markdown shows it as text."""

import random
import re

from lxml import html
from markdown_it import MarkdownIt

from etl.cli.output import Output, preformatted, text_of

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"`\\|*_~<>[]()!#&-+=:.@$ a1", "```", "<b>", "&amp;", "www.a.org", "http://a", ":tada:"]
# What a forge turns into a mention, a link, an emoji or a formula, unless it is code.
ACTIVE_ON_A_FORGE = re.compile(r"[@#$]|www\.|://|:\w+:")


def rendered(output):
    text = "".join(text_of(output, "markdown"))
    return html.fragment_fromstring(MARKDOWN.render(text), create_parent=True)


def test_random_names_stay_text():
    chance = random.Random(1)
    for _ in range(600):
        name = "".join(chance.choices(PIECES, k=chance.randint(1, 6))).strip() or "a"
        page = rendered(Output([name, "n"], [[name, 1]], notes=[f"{name} is here."]))
        cells = [cell.text_content() for cell in page.iter("th", "td", "li")]
        assert cells == [name, "n", name, "1", " ".join(f"{name} is here.".split())]
        tags = {element.tag for element in page.iterdescendants()}
        assert tags <= {"table", "thead", "tbody", "tr", "th", "td", "ul", "li", "code"}
        assert not any(map(ACTIVE_ON_A_FORGE.search, page.xpath("//text()[not(parent::code)]")))
        block = rendered(Output(lines=preformatted("markdown", [name, "end"])))
        assert block.findtext("pre/code") == f"{name}\nend\n"


def test_a_home_folder_is_hidden_in_cells_notes_and_fences():
    path = "/home/some_user/sdk/a.h"
    for output in (
        Output(["file"], [[f"b.h -> {path}"]]),
        Output(notes=[f"It failed: '{path}' not found."]),
        Output(lines=preformatted("markdown", [f"  -> {path}"])),
    ):
        text = "".join(text_of(output, "markdown"))
        assert "~/sdk/a.h" in text and "some_user" not in text
    assert path in "".join(text_of(Output(["file"], [[path]]), "table"))
