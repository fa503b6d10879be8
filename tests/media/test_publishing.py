import base64
import io
import random
import re
import subprocess
import sys
import zipfile
from textwrap import wrap
from urllib.parse import quote

import pytest
from PIL import Image, ImageCms, ImageSequence
from PIL.PngImagePlugin import PngInfo

from syllaba import Course
from syllaba.media import publishing, stripping
from syllaba.media.pictures import redrawing
from tests.media.made import BLUE, PLACE, RED, exif, opened, picture, put
from tests.render.sites import AUTHOR, build, built, prose, screens_of, write_course

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
PHOTO = picture("jpg", exif=exif(6))


@pytest.fixture
def publish(tmp_path, monkeypatch):
    monkeypatch.setattr(redrawing, "SHORT_SIDE", 50)
    published = publishing.Published(tmp_path, [])
    return lambda content, path="media/a": published.of(path, "0" * 64, content)


def near(pixel, colour):
    return all(abs(one - other) < 25 for one, other in zip(pixel, colour, strict=False))


def noisy(suffix, mode, **options):
    image = Image.frombytes(mode, (200, 100), random.Random(1).randbytes(20_000 * len(mode)))
    image.save(saved := io.BytesIO(), suffix, **options)
    return saved.getvalue()


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
@pytest.mark.parametrize(("orientation", "corner"), [(2, (1, 0)), (3, (1, 1)), (6, (1, 0)), (8, (0, 1))])
def test_a_photo_is_upright_smaller_and_bare_in_its_own_colours(publish, suffix, orientation, corner):
    made = publish(picture(suffix, (200, 100), exif=exif(orientation), icc_profile=PROFILE))

    image = opened(made)
    assert image.size == ((50, 100) if orientation > 4 else (100, 50))
    assert near(
        image.getpixel([(0.1 + 0.8 * at) * size for at, size in zip(corner, image.size, strict=True)]), RED
    )
    assert (dict(image.getexif()), image.info["icc_profile"]) == ({}, PROFILE) and PLACE not in made


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "gif", "avif", "heif", "tiff"])
def test_a_small_picture_loses_its_location_and_keeps_every_pixel(publish, suffix):
    pytest.importorskip("pillow_heif").register_heif_opener()
    (texts := PngInfo()).add_itxt("XML:com.adobe.xmp", PLACE)
    options = {"exif": exif(), "xmp": PLACE, "comment": PLACE, "pnginfo": texts}
    # Phones append a film, or a second picture.
    original = picture(suffix, **options) + PHOTO * (suffix in ("jpg", "png", "webp", "gif"))
    assert PLACE in original

    made = publish(original)

    assert (
        PLACE not in made
        and opened(made).convert("RGB").tobytes() == opened(original).convert("RGB").tobytes()
    )


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_an_animation_keeps_its_frames(publish, suffix):
    frames = [Image.new("RGB", (200, 100), colour) for colour in (RED, BLUE)]
    original = picture(
        suffix, (200, 100), save_all=True, append_images=frames, exif=exif(), comment=PLACE, loop=3
    )

    made = opened(publish(original))

    assert (made.size, made.info["loop"], len(list(ImageSequence.Iterator(made)))) == ((200, 100), 3, 3)
    assert PLACE not in publish(original)


def test_transparency_gamma_and_print_colours_stay(publish):
    (gamma := PngInfo()).add(b"gAMA", (50_000).to_bytes(4))
    clear = opened(publish(noisy("png", "RGBA", pnginfo=gamma)))
    keyed = opened(publish(picture("png", (200, 100), mode="P", transparency=3, exif=exif(6))))
    printed = opened(publish(picture("jpg", (200, 100), mode="CMYK", exif=exif(3))))

    assert (clear.size, clear.mode, clear.info["gamma"]) == ((100, 50), "RGBA", 0.5)
    assert (keyed.size, keyed.info["transparency"]) == ((100, 200), 3)
    assert printed.mode == "CMYK" and near(printed.convert("RGB").getpixel((5, 5)), BLUE)


def test_a_picture_that_code_may_count_on_keeps_its_size(publish):
    assert opened(publish(noisy("jpeg", "RGB"), "objects/game/sprites.jpg")).size == (200, 100)


def test_no_damage_to_a_common_picture_stops_a_build(publish):
    draw = random.Random(2)
    whole = [picture(each, (60, 60), exif=exif(6)) for each in ("jpg", "png", "webp", "gif", "tiff")]
    for original in whole * 40:
        content = bytearray(original[: draw.choice([len(original), draw.randrange(4, len(original))])])
        for _ in range(3):
            content[draw.randrange(min(len(content), 300))] = draw.choice([0, 1, 255, draw.randrange(256)])
        assert publish(bytes(content))


def everywhere(root):
    inline = f"data:image/jpeg;base64,{base64.b64encode(PHOTO).decode()}"
    blocks = [
        {"type": "image", "src": "media/block.jpg", "alt": "A"},
        {"type": "image", "src": "media/drawing.svg", "alt": "A"},
        {"type": "download", "src": "media/misnamed.dat"},
        prose(f"![A](media/text.jpg) ![B]({inline})"),
        {"type": "component", "name": "card"},
        {"type": "object", "name": "game", "title": "A game"},
    ]
    files = dict.fromkeys(
        ["media/block.jpg", "media/misnamed.dat", "media/text.jpg", "media/card.jpg"], PHOTO
    ) | {
        "media/drawing.svg": f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{inline}"/></svg>',
        "theme/style.css": "body { background: url(wall.jpg) }",
        "theme/wall.jpg": PHOTO,
        "components/card/template.html": '<img src="media/card.jpg" alt="A">',
        "objects/game/index.html": '<img src="piece.jpg" alt="A">',
        "objects/game/piece.jpg": PHOTO,
    }
    return write_course(root, blocks, files=files)


def photos_in(content):
    """Also those in base64, at any depth."""
    if content.startswith(b"\xff\xd8"):
        return [content]
    runs = re.findall(rb"(?<![\w+/])[A-Za-z0-9+/]{400,}", content)
    return [photo for run in runs for photo in photos_in(base64.b64decode(run[: len(run) // 4 * 4]))]


def test_no_route_to_a_learner_or_reviewer_carries_a_location(tmp_path):
    root = everywhere(tmp_path / "course")
    with Course.open(root) as course:
        copy = (root / course.run("syllaba_review_export", {}, AUTHOR)["out"]).read_bytes()
    site = [each.read_bytes() for each in built(root).rglob("*.*")]
    with zipfile.ZipFile(root / build(root, format="scorm12")["out"]) as package:
        packed = list(map(package.read, package.namelist()))

    for files in (site, packed, [copy]):
        photos = [photo for each in files for photo in photos_in(each)]
        assert len(photos) >= 8 and not any(PLACE in each for each in photos)


@pytest.mark.parametrize("type", ["", "IMAGE/JPEG", "image/jpeg;charset=utf-8", "application/octet-stream"])
def test_a_photo_within_text_is_found_whatever_its_stated_type_and_however_deep(type):
    def drawing(type, content):
        return f'<svg><image href="data:{type};base64,{base64.b64encode(content).decode()}"/></svg>'.encode()

    for text in (inner := drawing(type, PHOTO), drawing("image/svg+xml", inner)):
        (photo,) = photos_in(stripping.without_inline_metadata(text))
        assert PLACE not in photo and opened(photo).tobytes() == opened(PHOTO).tobytes()


@pytest.mark.parametrize(
    "spelt",
    [
        lambda letters: letters.replace("/", "\\/"),
        lambda letters: quote(letters, safe=""),
        *(
            lambda letters, gap=gap: gap.join(wrap(letters, 76))
            for gap in ("\\n", "&#10;", "' +\n  '", "\\\n")
        ),
    ],
)
def test_a_photo_that_is_escaped_or_split_within_text_stays_whole(spelt):
    def script(letters):
        return f"show('data:image/jpeg;base64,{letters}', 1)".encode()

    letters = base64.b64encode(PHOTO).decode()

    made = stripping.without_inline_metadata(script(spelt(letters)))

    assert made == stripping.without_inline_metadata(script(letters)) != script(letters)


def test_no_link_in_a_cache_is_followed_out_of_the_course(course, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("private")
    (scan := tmp_path / "scan.tiff").write_bytes(picture("tiff"))
    put(course, "media/photo.jpg", PHOTO)
    course.human.add("exits", {"type": "image", "src": "media/photo.jpg", "alt": "A"})

    def use_caches():
        answer = course.human.run("import_media", paths=[str(scan)])
        course.human.run("build")
        course.human.undo(answer)

    use_caches()
    cached = [*course.root.glob(".syllaba/published/*"), *course.root.glob(".syllaba/converted/*")]
    for each in cached:
        each.unlink()
        each.symlink_to(outside)
    use_caches()

    assert len(cached) == 2 and outside.read_text() == "private"
    assert opened((course.root / "dist/web/media/photo.jpg").read_bytes()).size == (20, 40)


def test_a_photo_is_redrawn_once_and_always_alike(tmp_path, monkeypatch):
    one, other = (everywhere(tmp_path / name) for name in "ab")
    first = (built(one) / "media/block.jpg").read_bytes()
    assert (built(other) / "media/block.jpg").read_bytes() == first and opened(first).size == (20, 40)

    monkeypatch.setattr(redrawing, "redrawn", None)

    assert (built(one) / "media/block.jpg").read_bytes() == first


@pytest.mark.slow
def test_a_course_with_no_photo_to_redraw_imports_no_imaging_library(tmp_path):
    files = {"media/a.png": picture(), "media/b.jpg": picture("jpg", exif=exif())}
    root = write_course(tmp_path / "c", [prose("![A](media/a.png) ![B](media/b.jpg)")], files=files)
    script = (
        "import sys; from syllaba import Caller, Course; course = Course.open('.');"
        "[course.run(each, {}, Caller('human:author')) for each in ('syllaba_validate', 'syllaba_build')];"
        "sys.exit(any(each.startswith(('PIL', 'tinytag', 'syllaba.media.captions')) for each in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=root).returncode == 0


def test_a_credit_shows_as_text_with_its_block_and_a_fonts_in_the_menu(tmp_path):
    inner = {"type": "image", "id": "inner", "src": "media/a.png", "alt": "A"}
    files = {
        "media/a.png": picture(),
        "media/b.png": picture(),
        "media/body.woff2": "font",
        "media/a.png.credit.json": '{"credit": "<b>Studio</b>", "licence": "CC0", "source": "https://example.org/?a&b"}',
        "media/b.png.credit.json": '{"source": "javascript:x()", "generated": {"prompt": "Unseen"}}',
        "media/body.woff2.credit.json": '{"licence": "OFL 1.1"}',
    }
    blocks = [{"type": "group", "blocks": [inner]}, prose("![B](media/b.png)")]
    theme = {"fonts": [{"family": "Body", "src": "media/body.woff2"}]}

    site = built(write_course(tmp_path / "c", blocks, files=files, theme=theme))

    shown = re.findall(r'<p class="sy-credits">\s*(.*?)</p>', screens_of(site)["s1"], re.DOTALL)
    assert screens_of(site)["s1"].count('<img src="media/') == 2
    assert shown == [
        '<bdi><a href="https://example.org/?a&amp;b" target="_blank" rel="noopener noreferrer">'
        "&lt;b&gt;Studio&lt;/b&gt; · CC0</a></bdi>",
        "<bdi>javascript:x()</bdi>",
    ]
    assert "<bdi>body.woff2</bdi>: <bdi>OFL 1.1</bdi>" in (site / "index.html").read_text("utf-8")
    assert not list(site.rglob("*.credit.json"))
