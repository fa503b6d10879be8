"""What a draft or an undo wants written."""

import hashlib
from dataclasses import dataclass, field

from syllaba.course.document import Document


@dataclass
class Edits:
    documents: dict[str, Document | None] = field(default_factory=dict)
    """Files of elements that were edited, made or (`None`) removed."""
    files: dict[str, str | None] = field(default_factory=dict)
    """Other files: the hash of their new content, or `None` to remove them."""
    contents: dict[str, bytes] = field(default_factory=dict)
    """Content that the journal does not have yet, by hash."""
    renamed_files: dict[str, str] = field(default_factory=dict)
    """The earlier path of each file that has a new one."""
    moved: set[str] = field(default_factory=set)
    """Keys that were moved on purpose: from two orders alone one cannot tell which neighbour moved."""

    def keep(self, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        self.contents[digest] = content
        return digest
