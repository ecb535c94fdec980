"""Features, joined from the three places that describe them.

`[[feature]]` in `libraries/` says how built files show one. `[features.TITLE]` in conda.toml says
which variants have it. `[features.NAME]` in `chain/` adds to a feature's lists.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec import structs

from recipelint.knowledge.tables import Table
from recipelint.model.chain import NOTHING, Feature

_LISTS = ("marks", "packages", "metapackages", "version_packages", "architecture_options")
_TEXTS = ("device_package", "version_key")


def variant_features(conda: Table) -> tuple[Feature, ...]:
    """Those that a conda variant may have. A recipe alone needs no more of them than this."""
    tables = conda.table("features")
    return tuple(_in_variants(title, tables.table(title)) for title in tables)


def all_features(
    libraries: Sequence[Table], in_variants: Iterable[Feature], additions: Sequence[Table]
) -> tuple[Feature, ...]:
    features = {f.name: f for file in libraries for f in map(_built, file.tables("feature"))}
    for each in in_variants:
        if known := features.get(each.name):
            features[each.name] = structs.replace(
                known, dependency=each.dependency, words=each.words
            )
    for tables in (file.table("features") for file in additions):
        for name in features.keys() & set(tables):
            table, known = tables.table(name).allow(*_LISTS), features[name]
            lists = {key: (*getattr(known, key), *table.texts(key)) for key in table}
            features[name] = structs.replace(known, **lists)
    return tuple(features.values())


def _in_variants(title: str, table: Table) -> Feature:
    words = re.compile(rf"(?i)(?<![a-z0-9])(?:{table.pattern('switch').pattern})(?![a-z0-9])")
    return Feature(title.lower(), title, dependency=table.pattern("dependency"), words=words)


def _built(table: Table) -> Feature:
    table.allow("name", "title", "options", "choices", "gpu", *_LISTS, *_TEXTS)
    return Feature(
        name=table.text("name"),
        title=table.text("title"),
        options=table.pattern("options"),
        choices=table.pattern("choices", NOTHING.pattern),
        marks=table.texts("marks"),
        gpu=table.get("gpu", bool, False),
        packages=table.texts("packages"),
        metapackages=table.texts("metapackages"),
        device_package=table.text("device_package", ""),
        version_packages=table.texts("version_packages"),
        version_key=table.text("version_key", ""),
        architecture_options=table.texts("architecture_options"),
    )
