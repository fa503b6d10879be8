"""Which files an import may read."""

import os
from pathlib import Path

from syllaba.caller import Caller


class Reach:
    """A person's import reads whatever they name. An agent's stays in the course and the allowed folders."""

    def __init__(self, root: Path, caller: Caller) -> None:
        self.root = real_path(root)
        self._folders = [self.root, *map(real_path, caller.allow_read)] if caller.is_agent else None

    def allows(self, path: Path) -> bool:
        """Ask before looking for the file, so that no answer tells what exists out of reach."""
        if self._folders is None:
            return True
        # Following the links of a Windows network path would already sign in to its host.
        if path.drive.startswith("\\\\") and not any(map(path.is_relative_to, self._folders)):
            return False
        return any(map(real_path(path).is_relative_to, self._folders))


def real_path(path: Path) -> Path:
    """With every link followed. Unlike `Path.resolve`, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))
