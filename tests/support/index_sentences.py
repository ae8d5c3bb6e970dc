"""Writes etl/extract/doxygen/readers/index_sentences.py again, from real Doxygen's output.

    python -m tests.support.index_sentences DOXYGEN...

Name one program for each release that words a sentence anew. The file keeps what it has.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from lxml import html

from etl.extract.doxygen.readers import index_sentences
from etl.extract.doxygen.readers.file_index import checksum

HEAD = '''"""The sentence that opens `files.html` when EXTRACT_ALL = YES, in each OUTPUT_LANGUAGE.

The sentences are Doxygen's own text, so only their checksums are kept. This file is written by
`python -m tests.support.index_sentences DOXYGEN...`, last with {}.
"""

INTRODUCES_EVERY_FILE = {{
'''


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def languages(doxygen):
    """Those that the comments of a new Doxyfile offer."""
    comments = output(doxygen, "-g", "-").partition("\nOUTPUT_LANGUAGE")[0]
    offered = comments.rpartition("Possible values are:")[2].partition("The default")[0]
    return re.findall(r"[A-Z][\w-]+", re.sub(r"\([^)]*\)", "", offered))


def opening_sentence(doxygen, language, extract_all):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.h").write_text("/** @file */\n")
        settings = f"OUTPUT_LANGUAGE={language}\nEXTRACT_ALL={extract_all}\nGENERATE_LATEX=NO\n"
        output(doxygen, "-", input=f"{settings}HAVE_DOT=NO\nSEARCHENGINE=NO\nQUIET=YES", cwd=folder)
        page = html.fromstring(Path(folder, "html", "files.html").read_text(encoding="utf-8"))
    return page.find_class("textblock")[0].text


def main(programs):
    found = dict(index_sentences.INTRODUCES_EVERY_FILE)
    for doxygen in programs:
        for language in languages(doxygen):
            every, documented = (opening_sentence(doxygen, language, e) for e in ("YES", "NO"))
            if every != documented:
                found.setdefault(checksum(every), language)
    versions = ", ".join(output(doxygen, "--version").split()[0] for doxygen in programs)
    rows = [
        f'    "{key}": "{name}",\n' for key, name in sorted(found.items(), key=lambda r: r[::-1])
    ]
    Path(index_sentences.__file__).write_text(HEAD.format(versions) + "".join(rows) + "}\n")


if __name__ == "__main__":
    main(sys.argv[1:])
