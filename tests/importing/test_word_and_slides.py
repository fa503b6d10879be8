"""What the two readers share: bad files, and the real samples."""

import json
import random
import re
import struct
import zipfile
from collections import Counter
from html import unescape

import pytest

from syllaba import Rejected
from tests.builders import Workshop
from tests.importing.office_files import deck, docx, entries_of, lesson_of, paragraph, zipped

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def word(folder):
    return docx(folder / "good.docx", paragraph("Some words. " * 50))


def with_document(change):
    def content(folder):
        entries = entries_of(word(folder))
        changed = {"word/document.xml": change(entries["word/document.xml"])}
        return zipped(folder / "changed.zip", entries | changed).read_bytes()

    return content


def patched(offset, value):
    """In the archive's directory, for its first entry."""

    def content(folder):
        whole = bytearray(word(folder).read_bytes())
        at = whole.index(b"PK\1\2") + offset
        whole[at : at + len(value)] = value
        return bytes(whole)

    return content


NESTED = b"<w:sdt>" * 3000 + b"</w:sdt>" * 3000
BAD = {
    "cut short": (lambda folder: word(folder).read_bytes()[:-40], "damaged or cut short"),
    "broken XML": (with_document(lambda xml: xml[:-30]), "damaged"),
    "a DTD": (with_document(lambda xml: b'<!DOCTYPE d [<!ENTITY a "b">]>' + xml), "damaged"),
    "an odd encoding": (with_document(lambda xml: b'<?xml version="1.0" encoding="x"?>' + xml), "damaged"),
    "nested without end": (with_document(lambda xml: xml.replace(b"<w:p>", NESTED + b"<w:p>")), "damaged"),
    "a password": (lambda _: COMPOUND + "EncryptedPackage".encode("utf-16-le"), "password"),
    "a zip password": (patched(8, b"\1"), "password"),
    "too large": (patched(24, struct.pack("<I", 2**30 + 1)), "limit of 1 GB"),
    "the old format": (lambda _: COMPOUND, "Word 97-2003"),
    "a deck": (lambda folder: deck(folder / "a.pptx", ["A"]).read_bytes(), "made by PowerPoint"),
    "a PDF": (lambda _: b"%PDF-1.4", "is a PDF"),
    "OpenDocument": (
        lambda folder: zipped(folder / "a.odt", {"content.xml": ""}).read_bytes(),
        "OpenDocument",
    ),
    "not fetched": (lambda _: b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    "text": (lambda _: b"Some words.", "does not hold what a .docx file does"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_is_rejected_with_its_cause(kind, tmp_path):
    content, cause = BAD[kind]
    (path := tmp_path / "bad.docx").write_bytes(content(tmp_path))
    with pytest.raises(Rejected) as rejection:
        lesson_of(path)
    assert cause in rejection.value.message
    assert "bad.docx" in rejection.value.message


def originals(samples):
    found = sorted(path for suffix in ("docx", "pptx") for path in samples.rglob(f"*.{suffix}"))
    assert {path.suffix for path in found} == {".docx", ".pptx"}
    return found


@pytest.mark.slow
def test_damage_anywhere_gives_a_lesson_or_a_rejection(tmp_path):
    chance, outcomes = random.Random(8), Counter()
    for good in (word(tmp_path), deck(tmp_path / "good.pptx", ["Title", "One", "Two"])):
        for _ in range(400):
            content = bytearray(good.read_bytes())
            content[-chance.randrange(1, min(len(content), 4000))] = chance.randrange(256)
            (path := good.with_stem("bad")).write_bytes(content)
            try:
                outcomes[bool(lesson_of(path).pages)] += 1
            except Rejected:
                outcomes["rejected"] += 1
    assert outcomes[True]
    assert outcomes["rejected"]


def words_in(text):
    return Counter(re.findall(r"\w+", text.casefold()))


def typed_words(path):
    """From the raw XML, with no help from the readers."""
    parts = r"word/(document|\w+notes|comments)\.xml|ppt/(slides|notesSlides|diagrams)/[a-zA-Z]+\d+\.xml"
    with zipfile.ZipFile(path) as archive:
        xml = "".join(archive.read(name).decode() for name in archive.namelist() if re.fullmatch(parts, name))
    xml = re.sub(r"<mc:Fallback.*?</mc:Fallback>|<a:fld .*?</a:fld>", "", xml, flags=re.DOTALL)
    furniture = r'<p:ph type="(ftr|hdr|dt|sldNum)".*?</p:sp>'
    xml = re.sub(furniture, "", xml, flags=re.DOTALL)
    pieces = re.finditer(r"<[wa]:t(?: [^>]*)?>([^<]*)|</[wa]:p>|<[wa]:(?:br|tab)\b", xml)
    return words_in(unescape("".join(each[1] or " " for each in pieces)))


def published_words(site):
    """What the built screens show. Each script holds a list of some screens' keys and HTML."""
    scripts = (path.read_text("utf-8") for path in site.rglob("part-*.js"))
    parts = (dict(json.loads(each[each.index("[[") : each.rindex("]]") + 2])) for each in scripts)
    text = " ".join(html for part in parts for html in part.values())
    text = re.sub(r"</?(strong|em|code|span|sup|sub|a|u|del|bdi)\b[^>]*>", "", text)
    return words_in(unescape(re.sub("<[^>]*>", " ", text)))


@pytest.mark.slow
def test_every_sample_imports_validates_and_builds_with_its_words(samples, tmp_path):
    for number, path in enumerate(originals(samples)):
        (root := tmp_path / str(number)).mkdir()
        (root / "course.json").write_text('{"format": 1, "title": "x", "sections": []}')
        course = Workshop(root)
        with course.engine:
            answer = course.engine.run(
                "syllaba_import", {"paths": [str(path)]}, course.human.caller, whole=True
            )
            assert course.errors() == []
            course.human.run("build")
        notes = [each.get("notes", "") for each in course.screens().values()]
        listed = [each.get("text", "") for each in answer["notes"]]
        arrived = published_words(root / "dist") + words_in(" ".join(notes + listed))
        typed = typed_words(path)
        print(path.name, typed.total(), "words; missing:", missing := typed - arrived)
        assert typed.total() > 1000
        assert missing.total() <= typed.total() / 100
        assert not any(each.suffix == path.suffix for each in (root / "dist").rglob("*"))
