"""The metadata of a wheel: its name, what it requires, and its platform tags."""

import re
from collections.abc import Iterable, Mapping

from msgspec import structs

from recipelint.model.packages import Package, WheelTag
from recipelint.readers.files import decode

_RECORD = re.compile(r"([^/]+)\.dist-info/(WHEEL|METADATA)")
# Installers put these two folders' contents beside the rest.
_INSTALLED_BESIDE = re.compile(r"[^/]+\.data/(purelib|platlib)/")
_TAG = re.compile(r"([a-z]+)(\d*)(?:_(\d{1,3})_(\d{1,3}))?_?(.*)")
_LEGACY_FLOORS = {"1": "2.5", "2010": "2.12", "2014": "2.17"}
_SYSTEMS = {
    "manylinux": "linux", "musllinux": "linux", "linux": "linux", "macosx": "osx", "win": "win",
}  # fmt: skip
_MACHINES = {
    "x86_64": ["64"], "amd64": ["64"], "i686": ["32"], "": ["32"], "intel": ["64"],
    "universal2": ["64", "arm64"],
}  # fmt: skip


def is_wheel_record(path: str) -> bool:
    return path.endswith(("/WHEEL", "/METADATA")) and bool(_RECORD.fullmatch(path))


def installed_path(name: str) -> str:
    return _INSTALLED_BESIDE.sub("", name, count=1) if _INSTALLED_BESIDE.match(name) else name


def as_wheel(plain: Package, records: Mapping[str, bytes]) -> Package:
    """Unchanged unless there is exactly one, as a folder with several installed has many."""
    listed = [path for path in records if path.endswith("/WHEEL") and is_wheel_record(path)]
    if len(listed) != 1:
        return plain
    folder = listed[0].removesuffix("/WHEEL")
    name, _, version = folder.removesuffix(".dist-info").partition("-")
    # Installers go by the file's name.
    shown = plain.tree.shown
    tags = [shown.removesuffix(".whl")] if re.search(r"(-[^-/]+){4}\.whl$", shown) else None
    tags = tags or _values(records[listed[0]], "Tag")
    platforms = dict.fromkeys(each for tag in tags for each in tag.rpartition("-")[2].split("."))
    requires = _values(records.get(f"{folder}/METADATA", b""), "Requires-Dist")
    return structs.replace(
        plain,
        at=plain.tree.place(listed[0]),
        name=name,
        version=version,
        wheel_tags=tuple(_tags(platforms)),
        python_requires=tuple(re.split(r"[^\w.-]", spec, maxsplit=1)[0] for spec in requires),
    )


def _values(content: bytes, key: str) -> list[str]:
    from email.parser import HeaderParser

    return [value.strip() for value in HeaderParser().parsestr(decode(content)).get_all(key, [])]


def _tags(platforms: Iterable[str]) -> Iterable[WheelTag]:
    for text in platforms:
        if match := _TAG.fullmatch(text):
            kind, legacy, major, minor, machine = match.groups()
            floor = f"{major}.{minor}" if major else _LEGACY_FLOORS.get(legacy, "")
            machines = _MACHINES.get(machine, [machine]) if kind in _SYSTEMS else []
            yield WheelTag(text, kind, floor, tuple(f"{_SYSTEMS[kind]}-{m}" for m in machines))
