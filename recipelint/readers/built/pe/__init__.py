"""Reads one PE file, a Windows program or DLL, into the model."""

from collections.abc import Sequence

from recipelint.model.binaries import (
    ANYWHERE,
    Binary,
    Entry,
    ExportGroup,
    Format,
    Inert,
    Names,
    Need,
    Other,
    file_name,
    is_named_shared,
)
from recipelint.model.places import Place
from recipelint.readers.built import fatbin
from recipelint.readers.built.pe.image import Image, has_signature
from recipelint.readers.built.pe.symbols import read_exports, read_imports
from recipelint.readers.built.spans import Malformed, OpenFile
from recipelint.readers.built.strings import read_strings

# A section's name is cut to eight characters.
_FULL_NAMES = {name[:8]: name for name in fatbin.SECTIONS}


def read_pe(file: OpenFile, path: str, at: Place, marks: Sequence[str]) -> Entry:
    if not has_signature(file):
        if is_named_shared(file_name(path)):
            raise Malformed("it has no PE header")
        return Other.DATA
    image = Image(file)
    if not image.is_native_code:
        return Inert(Format.PE)
    imports, exports = read_imports(image), read_exports(image)
    if not (imports.at_start or imports.unbound or exports.ordinals):
        return Inert(Format.PE)
    forwarded_to = (library for library, _ in exports.forwarded.values())
    needed = tuple(dict.fromkeys((*imports.at_start, *forwarded_to, *imports.delayed)))
    symbols = {
        Need(library): imports.at_start.get(library, []) + imports.delayed.get(library, [])
        for library in (*imports.at_start, *imports.delayed)
    }
    if imports.unbound:
        symbols[ANYWHERE] = imports.unbound
    name = file_name(path).lower()
    gpu_code = {_FULL_NAMES[s.name]: s.content for s in image.sections if s.name in _FULL_NAMES}
    constants = [section.content for section in image.sections if section.is_constant]
    constants = [span for span in constants if span not in gpu_code.values()]
    strings = read_strings(file, constants, marks, Format.PE, gpu_code)
    return Binary(
        path=path,
        at=at,
        target=image.target,
        is_program=not image.is_library,
        soname=name if image.is_library else "",
        needed=needed,
        optional=frozenset(imports.delayed.keys() - imports.at_start.keys()),
        mentioned=strings.libraries and strings.libraries.difference(needed, [name]),
        imports={need: Names.of(names) for need, names in symbols.items()},
        exports=(ExportGroup("", True, Names.of(exports.names)),) if exports.names else (),
        forwarded=exports.forwarded,
        ordinals=exports.ordinals,
        two_level=True,
        gpu_code=fatbin.read_gpu_code(file, list(gpu_code.values())),
        marks=strings.marks,
    )
