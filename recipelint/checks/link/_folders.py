"""The folders on a package's run-time search paths."""

import posixpath
from collections import defaultdict

from msgspec import Struct

from recipelint.loader.built import Built
from recipelint.model.binaries import Binary


class SearchFolder(Struct, frozen=True):
    #: As the first file to use it spells it.
    spelt: str
    #: None if it depends on the working directory.
    resolved: str | None
    is_stubs: bool


def search_folders(built: Built) -> dict[SearchFolder, list[Binary]]:
    """Each folder once, however it is spelt, with the files that search it."""
    stubs = built.site.libraries.paths.stubs
    root = built.loader.layout.root
    folders: dict[str, SearchFolder] = {}
    users: dict[SearchFolder, dict[Binary, None]] = defaultdict(dict)
    for binary, load in built.loads.items():
        for entry in binary.search_path:
            resolved = built.loader.expand(entry, binary, load.members[0].location)
            key = entry if resolved is None else resolved
            if key not in folders:
                names = (posixpath.normpath(entry), key.removeprefix(root))
                folders[key] = SearchFolder(entry, resolved, any(map(stubs.search, names)))
            users[folders[key]][binary] = None
    return {folder: list(binaries) for folder, binaries in users.items()}
