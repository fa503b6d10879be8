import pytest

from syllaba.course.document import read_document
from syllaba.journal import lookup
from syllaba.journal.index import rows
from syllaba.journal.journal import Journal
from syllaba.journal.versions import Version

PATH = "screens/new.json"
SCREEN = b'{"id": "new", "blocks": [{"id": "picture", "type": "image", "src": "media/new.png"}]}'


@pytest.mark.parametrize("many", [0, 100], ids=["whole tables", "single queries"])
def test_the_index_answers_with_what_was_just_written(folder, monkeypatch, many):
    monkeypatch.setattr(lookup, "_MANY", many)
    journal = Journal(folder, lambda *_: None, watch=False)
    with journal.holding_lock("testing"):
        journal.catch_up()
        index, document = journal.index, read_document(PATH, SCREEN)
        assert (index.version(PATH), index.referring_files("file:media/new.png")) == (None, [])
        index.set_file(PATH, Version("hash"), document)
        assert (index.file_hash(PATH), index.referring_files("file:media/new.png")) == ("hash", [PATH])
        assert index.referring_files("file:media/new.png", at_most=0) == []

        assert (index.holders("picture"), index.file_of("picture")) == ([], None)
        index.set_elements(set(), rows(document))
        assert (index.holders("picture"), index.file_of("picture")) == ([("picture", "image", PATH)], PATH)

        assert index.retired_type("old") is None
        index.retire([("old", "text")])
        assert index.retired_type("old") == "text"
    journal.close()
