"""The names that a recipe uses to talk to Spack; see `rules/ecosystems/spack_api.toml`."""

from __future__ import annotations

from msgspec import Struct

from recipelint.knowledge.tables import Table


class SpackApi(Struct, frozen=True):
    spec_attributes: tuple[str, ...]
    shared_attributes: tuple[str, ...]
    file_lists: tuple[str, ...]
    file_list_attributes: tuple[str, ...]
    environment_setters: tuple[str, ...]
    through_self: tuple[str, ...]
    package_attributes: tuple[str, ...]
    inherited: tuple[str, ...]
    callbacks: tuple[str, ...]
    file_functions: tuple[str, ...]
    standard_modules: tuple[str, ...]
    package_hooks: tuple[str, ...]
    builder_hooks: tuple[str, ...]
    hooks_of_either: tuple[str, ...]
    advisory_words: tuple[str, ...]
    dependency_types: tuple[str, ...]
    archive_suffixes: tuple[str, ...]
    reserved_variants: tuple[str, ...]
    generic_targets: tuple[str, ...]

    @classmethod
    def load(cls, data: Table) -> SpackApi:
        data.allow(*cls.__struct_fields__)
        return cls(*map(data.texts, cls.__struct_fields__))
