"""The data in `rules/` and in a user's `--rules` folders, loaded when first used."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from recipelint.knowledge.tables import Table, load_table
from recipelint.model.places import InputError

if TYPE_CHECKING:
    from recipelint.knowledge.cmake import CMake
    from recipelint.knowledge.conda import Conda
    from recipelint.knowledge.libraries import Libraries
    from recipelint.knowledge.projects import Projects
    from recipelint.knowledge.spack import Spack

_PACKAGE = Path(__file__).resolve().parent.parent


def builtin_rules() -> Path:
    for folder in (_PACKAGE / "_rules", _PACKAGE.parent / "rules"):
        if any(folder.glob("*.md")):
            return folder
    raise InputError(str(_PACKAGE), "the rules folder is missing or empty; reinstall recipelint")


class Knowledge:
    def __init__(self, user_folders: Sequence[str] = ()) -> None:
        for folder in user_folders:
            if not any(Path(folder).glob("*/*.toml")):
                raise InputError(folder, "no projects/*.toml or libraries/*.toml in this folder")
        self._folders = [builtin_rules(), *map(Path, user_folders)]

    def tables(self, kind: str) -> list[Table]:
        """Every file of one kind. A user's file replaces ours of the same name."""
        paths = {p.name: p for f in self._folders for p in sorted((f / kind).glob("*.toml"))}
        return [load_table(path) for path in paths.values()]

    def ecosystem(self, name: str) -> Table:
        paths = [folder / "ecosystems" / f"{name}.toml" for folder in self._folders]
        return load_table(next(path for path in reversed(paths) if path.is_file()))

    @cached_property
    def pages(self) -> dict[str, Path]:
        """Each rule's page, by its id."""
        return {page.stem: page for page in sorted(self._folders[0].glob("*.md"))}

    @cached_property
    def cmake(self) -> CMake:
        from recipelint.knowledge.cmake import CMake

        return CMake.load(self.ecosystem("cmake"))

    @cached_property
    def conda(self) -> Conda:
        from recipelint.knowledge.conda import Conda

        return Conda.load(self.ecosystem("conda"))

    @cached_property
    def spack(self) -> Spack:
        from recipelint.knowledge.spack import Spack

        return Spack.load(self.ecosystem("spack"))

    @cached_property
    def libraries(self) -> Libraries:
        from recipelint.knowledge.libraries import Libraries

        return Libraries.load(self.tables("libraries"))

    @cached_property
    def projects(self) -> Projects:
        from recipelint.knowledge.projects import Projects

        return Projects.load(self.tables("projects"))
