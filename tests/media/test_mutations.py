"""Damaged files get an answer or a rejection, and never a traceback. The seeds are fixed."""

import io
import os
import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.parsers import expat

import pytest

from syllaba import Rejected
from syllaba.media import captions, listing, publishing, soundness, stripping
from syllaba.media.captions import checks, transcript
from syllaba.render.svg import inert
from tests.media.made import MEDIA, PLACE, exif, ffmpeg, film, opened, picture, sound
from tests.media.test_documents import PHOTO, SECRET, leaflet, written, zipped

NUMBERS = [b"\0", b"\x01", b"\x7f", b"\x80", b"\xff", b"\xff" * 4, bytes(4), b"\0\0\0\x01", b"\0\0\0\x08"]
CUE_WORDS = ["\n", "\n\n", "\r", "-->", " ", "<", ">", "&", "<v A>", "</i>", "NOTE ", "STYLE", "{\\an8}", "1"]
CUE_WORDS += [
    "00:01.000",
    "0:00:01,5",
    "\ufeff",
    "\u2028",
    "٣",
    "²",
    "&lt;",
    "<00:01.000>",
    "WEBVTT",
    "\t",
    "\x0c",
]
CAPTIONS = [
    b"WEBVTT\n\nSTYLE\n::cue {}\n\nid\n00:01.000 --> 00:02.000 line:0\n<v A>Wash &amp; dry.\n\nNOTE n\n\n"
    b"00:03.000 --> 00:04.000\n<i>Both</i>\nhands\n",
    b"1\n00:00:01,000 --> 00:00:02,000\n<font>Wash</font>\n\n2\n00:00:03,000 --> 00:00:04,000\na < b\n",
    b"0:00:01.000,0:00:02.000\nWash\n\n0:00:03.000,0:00:04.000\nDry\n",
]
DRAWING = (
    b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1" width="2"><a href="x"><g id="a"/></a></svg>'
)
DRAWING_WORDS = [b"<script>x</script>", b' onload="x"', b"javascript:", b"<?a b?>", b"&#9;", b'"', b"<!--"]


def mutated(draw, content, words):
    content = bytearray(content)
    for _ in range(draw.choice([1, 1, 2, 4])):
        # Headers stand at either end.
        size = len(content) + 1
        at = draw.choice([draw.randrange(size), draw.randrange(400) % size, -draw.randrange(900) % size])
        word = draw.choice([*words, draw.randbytes(1), content[draw.randrange(size) :][: draw.randrange(40)]])
        content[at : at + draw.choice([len(word)] * 6 + [0, 0, 9, size])] = word
    return bytes(content)


def check_file(folder, name, content):
    (file := folder / name).write_bytes(content)
    with suppress(Rejected):
        soundness.checked(file, name)
    listing.examined.__wrapped__(file, "")
    with suppress(Rejected):
        made = publishing.Published(folder, []).of(f"media/{name}", os.urandom(32).hex(), content)
        assert len(made) == len(content) or not stripping.is_recording(content)


def check_captions(content):
    try:
        read = captions.read(content)
    except Rejected:
        return False
    checks.rows(read.cues, 5)
    transcript.paragraphs(read.cues)
    again = captions.read(captions.webvtt(read)).cues
    assert [replace(each, text=each.words) for each in again] == [
        replace(each, text=each.words) for each in read.cues
    ]
    if read.cues:
        times = [(each.start, each.end) for each in captions.read(captions.srt(read)).cues]
        assert times == [(each.start, each.end) for each in read.cues]
    return True


def check_drawing(content):
    def element(name, attributes):
        assert not name.endswith("script") and "onload" not in attributes
        assert not attributes.get("href", "").startswith("javascript:")

    parser = expat.ParserCreate()
    parser.StartElementHandler = element
    parser.ParseFile(io.BytesIO(inert(stripping.stripped(content, "a.svg"))))


def plain_files():
    pictures = ("jpg", "png", "webp", "gif", "avif", "tiff", "bmp", "ico")
    return {f"a.{each}": picture(each, exif=exif(6)) for each in pictures} | {
        "a.wav": sound()[:1000],
        "a.webm": (MEDIA / "handwashing.webm").read_bytes()[:2000],
        "a.pdf": written(leaflet()),
        "a.zip": zipped({"a.jpg": PHOTO, "docProps/core.xml": "<a><creator>b</creator></a>", "c": "d"}),
    }


def test_damaged_pictures_and_documents(tmp_path):
    draw = random.Random(1)
    for name, content in list(plain_files().items()) * 8:
        check_file(tmp_path, name, mutated(draw, content, NUMBERS))


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["mp4", "mkv", "mp3", "aac", "flac", "ogg"])
def test_damaged_recordings(tmp_path, suffix):
    draw, name = random.Random(2), f"a.{suffix}"
    film(tmp_path / name, "-t", 0.3, "-metadata", "title=A", has_picture=suffix in ("mp4", "mkv"))
    content = (tmp_path / name).read_bytes()
    for _ in range(150):
        check_file(tmp_path, name, mutated(draw, content, NUMBERS))


def test_captions_that_are_read_can_be_written_and_read_again():
    draw, words = random.Random(3), [each.encode() for each in CUE_WORDS]
    assert sum(check_captions(mutated(draw, each, words)) for each in CAPTIONS * 200) > 100


def test_a_damaged_line_of_times_is_not_taken_for_words():
    with pytest.raises(Rejected, match="Line 4"):
        captions.parse("0:00:01.000,0:00:02.000\nWash\n\n0:00:03.000,0:00x04.000\nDry\n")


def test_an_arrow_that_a_dropped_tag_leaves_starts_no_cue():
    assert check_captions(b"WEBVTT\n\n00:01.000 --> 00:02.000\nAt 0:03 -<00:01.500>-> 0:04\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp3", ["-write_id3v1", 1]),
        ("a.aac", ["-write_apetag", 1]),
        ("a.webm", ["-metadata:s:a", f"title={SECRET}"]),
        ("a.mkv", ["-metadata:s:a", f"title={SECRET}"]),
    ],
)
def test_titles_and_trailing_tags_go_and_the_sound_stays(tmp_path, name, options):
    file = Path(film(tmp_path / name, "-metadata", f"title={SECRET}", *options, has_picture=False))
    original, heard = file.read_bytes(), ffmpeg("-i", file, "-f", "md5", "-")

    file.write_bytes(made := stripping.stripped(original, name))

    assert PLACE in original and PLACE not in made and ffmpeg("-i", file, "-f", "md5", "-") == heard


@pytest.mark.slow
def test_a_makers_own_boxes_go_and_so_do_old_tags_in_padding(tmp_path):
    mp4 = Path(film(tmp_path / "a.mp4", "-metadata", f"comment={SECRET}")).read_bytes()
    padded = mp4 + (8 + len(PLACE)).to_bytes(4) + b"free" + PLACE
    for content in (mp4.replace(b"udta", b"uuid"), mp4.replace(b"udta", b"\0mta"), padded):
        assert PLACE in content and PLACE not in stripping.stripped(content, "")


def published(folder, name, content):
    return publishing.Published(folder, []).of(f"media/{name}", os.urandom(32).hex(), content)


@pytest.mark.slow
def test_a_film_whose_damage_hides_its_tags_is_not_published(tmp_path):
    mp4, webm, flac = (
        Path(
            film(tmp_path / name, "-metadata", f"comment={SECRET}", has_picture=name != "a.flac")
        ).read_bytes()
        for name in ("a.mp4", "a.webm", "a.flac")
    )

    def resized(box, size):
        at = mp4.rindex(box)
        return mp4[: at - 4] + size.to_bytes(4) + mp4[at:]

    damaged = [resized(box, size) for box in (b"mdat", b"moov", b"mvhd", b"udta") for size in (3, 1 << 30)]
    damaged += [
        mp4[:-12] + PLACE,
        resized(b"mdat", 0),
        mp4.replace(b"moov", b"m\0ov"),
        mp4.replace(b"ftyp", bytes(4)),
        flac[: flac.index(PLACE) + 11],
    ]
    for content in (*damaged, webm[:-500], webm.replace(b"\x15\x49\xa9\x66", bytes(4))):
        assert PLACE in content
        with pytest.raises(Rejected, match="is damaged or cut short"):
            published(tmp_path, "a", content)
        with pytest.raises(Rejected, match="is damaged or cut short"):
            publishing.pieces("media/a", io.BytesIO(content), len)
        assert published(tmp_path, "verbatim/a", content) == content


def test_a_damaged_picture_or_archive_keeps_no_metadata(tmp_path):
    png = picture(exif=exif())
    at = png.index(b"eXIf") - 4
    assert PLACE not in published(tmp_path, "a.png", png[:at] + b"\x7f" + png[at + 1 :])
    with pytest.raises(Rejected, match="is damaged"):
        published(tmp_path, "a.zip", zipped({"a.jpg": PHOTO}, 0)[:-30])


def test_a_format_whose_metadata_is_not_read_is_refused_and_a_text_is_no_film(tmp_path):
    for name, head in {
        "a.7z": b"7z\xbc\xaf\x27\x1c",
        "a.avi": b"RIFF\0\0\0\0AVI ",
        "a.tar.zst": b"\x28\xb5\x2f\xfd",
    }.items():
        with pytest.raises(Rejected, match="format that Syllaba does not read"):
            published(tmp_path, name, head + PLACE)
    assert published(tmp_path, "a.txt", b"The free way out") == b"The free way out"


def test_a_pdf_that_is_read_only_in_part_is_not_written_again(tmp_path):
    content = written(leaflet()).replace(b"/MediaBox [", b"/MediaBox [?", 1)
    with pytest.raises(Rejected, match="cannot read"):
        publishing.Published(tmp_path, []).of("media/a.pdf", "0" * 64, content)


def test_every_page_of_a_tiff_loses_its_artist():
    page = opened(picture())
    page.save(saved := io.BytesIO(), "TIFF", save_all=True, append_images=[page], artist=SECRET)
    assert saved.getvalue().count(PLACE) == 2
    assert PLACE not in (made := stripping.stripped(saved.getvalue(), "")) and opened(made).n_frames == 2


def test_no_drawing_is_published_with_a_script():
    draw = random.Random(4)
    for _ in range(500):
        check_drawing(mutated(draw, DRAWING, DRAWING_WORDS))
