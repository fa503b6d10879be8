"""What an import takes for a recording, a build takes for one too."""

import pytest

from syllaba import Rejected
from syllaba.importers.media import media_suffix
from tests.media.test_documents import SECRET, publish, unzipped, zipped

__all__ = ["publish"]

TAG = b"TAG" + SECRET.encode().ljust(125, b"\0")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("plain.mp3", b"\xff\xfb"),
        ("padded.mp3", bytes(417) + b"\xff\xfb"),
        ("layer-two.mp3", b"\xff\xfd"),
        ("stream.aac", b"\xff\xf1"),
        ("whole.aac", b"ADIF"),
    ],
)
def test_a_recording_that_can_be_imported_loses_its_closing_tag(publish, tmp_path, name, start):
    sound = start + b"\x90" * 2000
    (file := tmp_path / name).write_bytes(sound + TAG)

    assert media_suffix(file, name) == file.suffix
    bare = sound + b"TAG" + bytes(125)
    assert publish(sound + TAG, name) == bare
    assert unzipped(publish(zipped({name: sound + TAG}), "a.zip"))[name] == bare


@pytest.mark.parametrize(
    ("name", "text"), [("a.mp3", "\ufeffWords".encode("utf-16-le")), ("a.mp4", b"The free way")]
)
def test_a_text_is_no_recording(tmp_path, name, text):
    (file := tmp_path / name).write_bytes(text)
    with pytest.raises(Rejected, match="does not hold"):
        media_suffix(file, name)
