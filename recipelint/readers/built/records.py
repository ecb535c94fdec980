"""The metadata files that packagers leave beside the built files."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from recipelint.model.places import InputError
from recipelint.readers.built.wheel import is_wheel_record
from recipelint.readers.files import MAX_TEXT_BYTES, Files, decode

MAX_METADATA_BYTES = 32 << 20
MAX_RECORDS_BYTES = 64 << 20

CONDA_INDEX = "info/index.json"
CONDA_VARIANT = "info/hash_input.json"
CONDA_EXPORTS = "info/run_exports.json"
CONDA_PATHS = "info/paths.json"
CONDA_RECIPE = "info/recipe/"
CONDA_ENVIRONMENT = "conda-meta"
SPACK_FOLDER = ".spack/"
SPACK_SPEC = ".spack/spec.json"
SPACK_OLD_SPEC = ".spack/spec.yaml"
SPACK_BUILD_INFO = ".spack/binary_distribution"
SPACK_RECIPES = ".spack/repos/"


def is_record(path: str, size: int) -> bool:
    """Whether to keep a file's content. A recipe's folder may also hold large test data."""
    if path.startswith((CONDA_RECIPE, SPACK_RECIPES)):
        return size <= MAX_TEXT_BYTES
    if path == CONDA_PATHS:
        return size <= MAX_METADATA_BYTES
    return is_wheel_record(path) or path in (
        CONDA_INDEX,
        CONDA_VARIANT,
        CONDA_EXPORTS,
        SPACK_SPEC,
        SPACK_BUILD_INFO,
    )


class Records(dict[str, bytes]):
    """The content of an input's records, by path, within the limits."""

    _total = 0

    def admit(self, shown: str, size: int) -> None:
        self._total += size
        check_size(shown, size)
        if self._total > MAX_RECORDS_BYTES:
            limit = MAX_RECORDS_BYTES >> 20
            raise InputError(shown, f"the recipe files pass the limit of {limit} MiB together")


def check_size(shown: str, size: int) -> None:
    if size > MAX_METADATA_BYTES:
        raise InputError(shown, f"larger than the limit of {MAX_METADATA_BYTES >> 20} MiB")


def parsed(shown: str, content: bytes) -> object:
    try:
        return json.loads(decode(content))
    except ValueError as error:
        raise InputError(shown, f"not valid JSON: {error}") from error


class Fields:
    """A JSON object whose faults are reported with the file and the key."""

    def __init__(self, shown: str, data: object) -> None:
        if not isinstance(data, Mapping):
            raise InputError(shown, "a JSON object was expected")
        self.shown = shown
        self.data: Mapping[str, Any] = data

    @classmethod
    def parse(cls, shown: str, content: bytes) -> "Fields":
        return cls(shown, parsed(shown, content))

    def text(self, key: str) -> str:
        value = self.data.get(key)
        if isinstance(value, list | dict):
            raise InputError(self.shown, f"{key} must be a string")
        return "" if value is None else str(value)

    def items(self, key: str) -> list[Any]:
        value = self.data.get(key) or []
        if not isinstance(value, list):
            raise InputError(self.shown, f"{key} must be a list")
        return value

    def child(self, key: str) -> "Fields":
        return Fields(self.shown, self.data.get(key) or {})

    def children(self, key: str) -> list["Fields"]:
        return [Fields(self.shown, item) for item in self.items(key)]


def read_record(path: str, files: Files) -> Fields:
    """A JSON file that may be larger than a recipe's files are."""
    content = files.read(path) or b""
    if len(content) > MAX_TEXT_BYTES:
        check_size(path, os.path.getsize(path))
        content = Path(path).read_bytes()
    return Fields.parse(path, content)
