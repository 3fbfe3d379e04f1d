"""Files are found by their text, PDFs are read, and a part is changed with the rest left as it was."""

import codecs
import os
from io import BytesIO

import pytest
from pypdf import PdfWriter

from habitus.agent.approval import Question
from habitus.agent.tools import documents
from habitus.agent.tools.files import Files, searching
from habitus.assistant import previews
from habitus.bench.day.office import file_bytes

PDF = file_bytes("a.pdf", "Deposit: 1,325\nNotice: two months")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine").mkdir()
    return tmp_path / "mine"


@pytest.fixture
def files(folder):
    toolset = Files.workspace(folder).toolset()
    return lambda tool, **args: toolset.call(f"files.{tool}", args)


async def test_a_search_reads_names_text_and_pdfs_and_nothing_outside_the_folders(files, folder):
    (folder / "Deposit.txt").write_text("Paid.")
    (folder / "a.txt").write_text("Rent\nThe DEPOSIT is back.\n", "utf-16")
    (folder / "b.pdf").write_bytes(PDF)
    (folder / "c.png").write_bytes(b"\x89PNG\0deposit")
    (folder.parent / "secret").write_text("deposit")
    (folder / "link").symlink_to(folder.parent / "secret")
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe")
    lines = (await files("search", query="deposit")).text.splitlines()
    assert lines == ["Deposit.txt", "a.txt  [The DEPOSIT is back.]", "b.pdf  [Deposit: 1,325]"]
    near = (await files("search", query="deposit notice period")).text.splitlines()
    assert (near[0].startswith("Nothing has all"), near[1][:5]) == (True, "b.pdf")


async def test_a_search_has_pages_and_says_what_it_had_no_time_for(files, folder, monkeypatch):
    monkeypatch.setattr(searching, "LISTED", 2)
    monkeypatch.setattr(searching, "SEARCH_SECONDS", -1)
    for name in "abc":
        (folder / name).write_text("word")
    assert (await files("search")).text.endswith("page=2.")
    assert (await files("search", page=2)).text == "c"
    assert "The text of 3 files was not searched" in (await files("search", query="word")).text


async def test_a_pdf_is_read_and_one_that_cannot_be_says_why(files, folder, monkeypatch):
    (folder / "good.pdf").write_bytes(PDF)
    locked = PdfWriter(clone_from=BytesIO(PDF))
    locked.encrypt("secret")
    locked.write(folder / "locked.pdf")
    scan = PdfWriter()
    scan.add_blank_page(10, 10)
    scan.write(folder / "scan.pdf")
    assert (await files("read", path="good.pdf")).text == "Deposit: 1,325\nNotice: two months"
    assert "password" in (await files("read", path="locked.pdf")).text
    assert "may be a scan" in (await files("read", path="scan.pdf")).text
    assert (await files("append", path="good.pdf", content="x")).refused
    monkeypatch.setattr(documents, "MAX_PDF_PAGE_BYTES", 10)
    assert "Page 1 is left out" in (await files("read", path="good.pdf")).text
    monkeypatch.setattr(documents, "MAX_PDF_PAGES", 0)
    assert "The limit is 0" in (await files("read", path="good.pdf")).text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")],
)
async def test_a_change_keeps_the_encoding_the_mark_and_the_line_ends(files, folder, mark, encoding, line_end):
    def saved(text):
        return mark + text.replace("\n", line_end).encode(encoding)

    (folder / "a").write_bytes(saved("José\nmilk\n5 €"))
    await files("edit", path="a", old_string="José\nmilk", new_string="Zoë\ntea")
    await files("append", path="a", content="one\ntwo")
    assert (folder / "a").read_bytes() == saved("Zoë\ntea\n5 €\none\ntwo\n")


async def test_a_change_that_is_unclear_or_would_lose_letters_changes_nothing(files, folder):
    (folder / "a").write_bytes(b"caf\xe9 tea tea")
    for old, new, words in [("tea", "x", "2 times"), ("milk", "x", "does not have"), ("café", "茶", "has no '茶'")]:
        assert words in (await files("edit", path="a", old_string=old, new_string=new)).text
    assert (await files("append", path="missing", content="x")).refused
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"a": b"caf\xe9 tea tea"}
    await files("edit", path="a", old_string="tea", new_string="x", replace_all=True)
    assert (folder / "a").read_bytes() == b"caf\xe9 x x"


async def test_a_relative_path_is_refused_with_the_full_path_of_a_file_that_is_in_reach(folder):
    (folder / "a").write_text("here")
    (folder / "hidden").mkdir()
    for secret in (folder.parent / "secret", folder / "hidden" / "secret"):
        secret.write_text("out of reach")
    toolset = Files([folder], hidden=folder / "hidden").toolset()
    result = await toolset.call("files.read", {"path": "a"})
    assert result.refused
    assert result.text.endswith(f"a is not a full path. Call again with {folder / 'a'}")
    for path in ("missing", "../secret", "hidden/secret"):
        assert f"Give one inside {folder}," in (await toolset.call("files.read", {"path": path})).text


async def test_approval_shows_a_change_in_its_place_however_long_the_file(folder):
    async def changed_lines(tool, **args):
        question = Question(1, f"files.{tool}", args, args, reasons=(), choices=("yes", "no"))
        diff = (await previews.of(question, Files.workspace(folder).toolset())).diff
        return len(diff), [tuple(line) for line in diff if line.mark != " "]

    (folder / "a").write_text("".join(f"line {number}.\n" for number in range(1, 5_001)))
    edited = await changed_lines("edit", path="a", old_string=" 2500.", new_string=" half")
    assert edited == (9, [("…", "From line 2497"), ("-", "line 2500."), ("+", "line half")])
    assert await changed_lines("append", path="a", content="end") == (5, [("…", "From line 4998"), ("+", "end")])
