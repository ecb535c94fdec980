"""The data in `rules/` and in a user's `--rules` folders, loaded when first used."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from recipelint.knowledge.tables import Table, load_table
from recipelint.model.places import InputError

if TYPE_CHECKING:
    from recipelint.knowledge.build_tools import BuildTools
    from recipelint.knowledge.causes import Causes
    from recipelint.knowledge.chain import Chain
    from recipelint.knowledge.cmake import CMake
    from recipelint.knowledge.conda import Conda
    from recipelint.knowledge.conventions import Conventions
    from recipelint.knowledge.libraries import Libraries
    from recipelint.knowledge.logs import LogWords
    from recipelint.knowledge.platforms import Platforms
    from recipelint.knowledge.programs import Programs
    from recipelint.knowledge.projects import Projects
    from recipelint.knowledge.recipe_keys import RecipeKeys
    from recipelint.knowledge.spack import Spack
    from recipelint.knowledge.spack_api import SpackApi
    from recipelint.knowledge.spack_conventions import SpackConventions

_PACKAGE = Path(__file__).resolve().parent.parent


def builtin_rules() -> Path:
    for folder in (_PACKAGE / "_rules", _PACKAGE.parent / "rules"):
        if any(folder.glob("*.md")):
            return folder
    raise InputError(str(_PACKAGE), "the rules folder is missing or empty; reinstall recipelint")


class Knowledge:
    def __init__(self, user_folders: Sequence[str] = ()) -> None:
        for folder in user_folders:
            if not any(Path(folder).glob("*/*.toml")) and not any(Path(folder).glob("*/*.tsv")):
                raise InputError(folder, "no projects/*.toml or libraries/*.toml in this folder")
        self._folders = [builtin_rules(), *map(Path, user_folders)]

    def files(self, kind: str, suffix: str) -> list[Path]:
        """Every file of one kind. A user's file replaces ours of the same name."""
        paths = {p.name: p for f in self._folders for p in sorted((f / kind).glob(f"*.{suffix}"))}
        return list(paths.values())

    def tables(self, kind: str) -> list[Table]:
        return [load_table(path) for path in self.files(kind, "toml")]

    def ecosystem(self, name: str) -> Table:
        paths = [folder / "ecosystems" / f"{name}.toml" for folder in self._folders]
        return load_table(next(path for path in reversed(paths) if path.is_file()))

    @cached_property
    def pages(self) -> dict[str, Path]:
        """Each rule's page, by its id."""
        return {page.stem: page for page in sorted(self._folders[0].glob("*.md"))}

    @cached_property
    def upstream(self) -> Table:
        values = ("implied", "in_c_library", "settings_files")
        tables = ("cmake", "systems", "spack_folders", "components", "programs", "crates")
        return self.ecosystem("upstream").allow(*values, *tables)

    @cached_property
    def causes(self) -> Causes:
        from recipelint.knowledge.causes import Causes

        ours = str(self._folders[0] / "causes")
        tables = self.tables("causes")
        return Causes(
            (table for table in tables if table.path.startswith(ours)),
            (table for table in tables if not table.path.startswith(ours)),
        )

    @cached_property
    def log_words(self) -> LogWords:
        from recipelint.knowledge.logs import LogWords

        return LogWords(self.ecosystem("logs"))

    @cached_property
    def chain(self) -> Chain:
        from recipelint.knowledge.chain import Chain

        return Chain(self)

    @cached_property
    def cmake(self) -> CMake:
        from recipelint.knowledge.cmake import CMake

        return CMake.load(self.ecosystem("cmake"))

    @cached_property
    def conda(self) -> Conda:
        from recipelint.knowledge.conda import Conda

        return Conda.load(*map(self.ecosystem, ("conda", "builders", "windows")))

    @cached_property
    def platforms(self) -> Platforms:
        from recipelint.knowledge.platforms import Platforms

        return Platforms.load(self.ecosystem("platforms"))

    @cached_property
    def conventions(self) -> Conventions:
        from recipelint.knowledge.conventions import Conventions

        return Conventions(self.ecosystem("conda-forge"))

    @cached_property
    def build_tools(self) -> BuildTools:
        from recipelint.knowledge.build_tools import BuildTools

        return BuildTools.load(self.ecosystem("build-tools"))

    @cached_property
    def programs(self) -> Programs:
        from recipelint.knowledge.programs import Programs

        return Programs.load(self.ecosystem("programs"))

    @cached_property
    def spack(self) -> Spack:
        from recipelint.knowledge.spack import Spack

        return Spack.load(self.ecosystem("spack"))

    @cached_property
    def recipe_keys(self) -> RecipeKeys:
        from recipelint.knowledge.recipe_keys import RecipeKeys

        return RecipeKeys.load(self.ecosystem("recipe_keys"))

    @cached_property
    def spack_api(self) -> SpackApi:
        from recipelint.knowledge.spack_api import SpackApi

        return SpackApi.load(self.ecosystem("spack_api"))

    @cached_property
    def spack_conventions(self) -> SpackConventions:
        from recipelint.knowledge.spack_conventions import SpackConventions

        return SpackConventions(self.ecosystem("spack_conventions"), self)

    @cached_property
    def libraries(self) -> Libraries:
        from recipelint.knowledge.features import all_features
        from recipelint.knowledge.libraries import Libraries

        tables = self.tables("libraries")
        return Libraries.load(tables, all_features(tables, self.conda.features, self.chain.tables))

    @cached_property
    def projects(self) -> Projects:
        from recipelint.knowledge.projects import Projects

        return Projects.load(self.tables("projects"))
