import io
import os
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from etl import limits
from etl.extract import containers
from tests.support import SEEDS


def pack(folder, suffix):
    archive = Path(f"{folder.name}.{suffix}")
    if suffix == "zip":
        return Path(shutil.make_archive(folder.name, "zip", folder))
    with containers.tarfile.open(archive, f"w:{suffix[4:]}") as tar:
        tar.add(folder, folder.name)
    return archive


@pytest.mark.parametrize("suffix", ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst"])
def test_an_archive_gives_the_same_views_as_its_folder(etl, svg_site, suffix):
    html = svg_site / "html"
    (html / "App_8h.html").write_text("<html>")  # so that load_problems has a row
    (html / "Core_8h.html").rename(html / "kept")
    (html / "Core_8h.html").symlink_to("kept")
    etl("load", html, "--db", "folder.db")
    etl("load", pack(html, suffix))
    assert etl.views() == etl.views("--db", "folder.db")
    assert etl.problems() == [("App_8h.html", "broken")]


@pytest.mark.parametrize("suffix", ["zip", "tar", "tar.gz", "tar.xz"])
def test_a_cut_off_archive_is_refused(etl, suffix):
    archive = pack(SEEDS, suffix)
    data = archive.read_bytes()
    used = len(data.rstrip(b"\0"))
    for end in {*range(0, used, 512), used - 1}:
        archive.write_bytes(data[:end])
        assert "is damaged" in etl.refused("load", archive)
    assert not Path("includes.db").exists()


def test_links_hidden_files_and_pipes_do_no_harm(etl, tmp_path):
    folder = shutil.copytree(SEEDS, tmp_path / "maps")
    (folder / "dangling.map").symlink_to("nowhere")
    (folder / "loop.map").symlink_to("loop.map")
    (folder / "up").symlink_to("..")
    (folder / "._a_8h__incl.map").write_bytes(b"\0\5\26\7")
    os.mkfifo(folder / "pipe.map")
    assert "5 maps" in etl("load", folder, "--strict")


def test_a_tar_is_refused_by_the_size_it_declares(etl):
    member = tarfile.TarInfo("a_8h__incl.map")
    member.size = limits.ARCHIVE_BYTES
    Path("bomb.tar").write_bytes(member.tobuf() + bytes(2048))
    assert "expands past the limit" in etl.refused("load", "bomb.tar")


def test_a_zip_is_refused_by_the_sizes_it_declares(etl, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1_000_000)
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a_8h__incl.map", b" " * 5_000_000)
    assert "expands past the limit" in etl.refused("load", "bomb.zip")


def test_a_document_past_the_limit_is_not_read(etl):
    with io.FileIO("a_8h__incl.map", "w") as file:
        file.write(b'<map id="a.h" name="a.h">')
        file.truncate(limits.DOCUMENT_BYTES + 1)
    assert "larger than the limit" in etl.refused("load", "a_8h__incl.map")
