"""rules/ecosystems/recipe_keys.toml: the keys that rattler-build takes."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from recipelint.knowledge.tables import Table


class RecipeKeys(Struct, frozen=True):
    """Sections and keys go by paths such as `build.script`."""

    lenient: tuple[str, ...]
    sections: Mapping[str, tuple[str, ...]]
    renamed: Mapping[str, str]

    @classmethod
    def load(cls, data: Table) -> RecipeKeys:
        data.allow(*cls.__struct_fields__)
        sections, renamed = data.table("sections"), data.table("renamed")
        return cls(
            data.texts("lenient"),
            {path: sections.texts(path) for path in sections},
            {path: renamed.text(path) for path in renamed},
        )
