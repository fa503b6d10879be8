import pytest

from tests.statistics.transcripts import Transcripts


@pytest.fixture
def chats(course):
    return Transcripts(course)
