"""Reads one ELF file into the model."""

import math
from collections.abc import Sequence

from recipelint.model.binaries import Binary, Entry, Format, Inert, Paging, StaticProgram
from recipelint.model.places import Place
from recipelint.readers.built import fatbin
from recipelint.readers.built.elf.image import Image
from recipelint.readers.built.elf.symbols import read_private, read_symbols
from recipelint.readers.built.spans import Malformed, OpenFile, Span
from recipelint.readers.built.strings import read_strings

MAX_SEARCH_FOLDERS = 2_000

_EXECUTE, _WRITE = 1, 2
_PIE_FLAG = 0x8000000
_DEVICES = ("none", "cuda", "amdgpu", "bpf", "intelgt", "qdsp6")
# Elsewhere a file with no PT_GNU_STACK gets a stack that cannot be executed.
_EXECUTABLE_BY_DEFAULT = ("x86_64", "386", "s390", "arm")


def read_elf(file: OpenFile, path: str, at: Place, marks: Sequence[str]) -> Entry:
    image = Image(file)
    if image.header.e_type in ("ET_REL", "ET_CORE") or image.target.machine in _DEVICES:
        return Inert(Format.ELF)
    if image.header.e_type not in ("ET_EXEC", "ET_DYN") or "PT_LOAD" not in image.segments:
        raise Malformed("the headers describe nothing to load")
    if ".dynamic" in image.sections and image.sections[".dynamic"] is None:
        return Inert(Format.ELF)  # Debugging data, split from its library.
    for segment in image.segments["PT_LOAD"]:
        file.require(Span(segment.p_offset, segment.p_filesz), "a loaded segment")
    if "PT_DYNAMIC" not in image.segments:
        return StaticProgram(image.target)

    sonames, needed = image.paths("DT_SONAME"), image.paths("DT_NEEDED")
    is_program = (
        image.header.e_type == "ET_EXEC"
        or bool(image.value("DT_FLAGS_1") & _PIE_FLAG)
        or ("PT_INTERP" in image.segments and not sonames)
    )
    if is_program and not needed and "PT_INTERP" not in image.segments:
        return StaticProgram(image.target)  # One that relocates itself.
    filtered, auxiliary = image.paths("DT_FILTER"), image.paths("DT_AUXILIARY")
    runpath = _folders(image, "DT_RUNPATH")
    symbols = read_symbols(image, is_program)
    strings = read_strings(image.file, _constants(image), marks, Format.ELF, image.sections)
    return Binary(
        path=path,
        at=at,
        target=image.target,
        is_program=is_program,
        soname=sonames[-1] if sonames else "",
        interpreter=image.interpreter,
        needed=tuple(dict.fromkeys(filtered + auxiliary + needed)),
        optional=frozenset(auxiliary).difference(filtered, needed),
        reexported=frozenset(filtered + auxiliary),
        mentioned=strings.libraries and strings.libraries.difference(needed, sonames),
        rpath=(_folders(image, "DT_RPATH") or ()) if runpath is None else (),
        runpath=runpath,
        imports=symbols.imports,
        weak_imports=symbols.weak_imports,
        exports=symbols.exports,
        private=read_private(image, is_program) if marks else None,
        versions=symbols.versions,
        paging=_paging(image),
        executable_stack=_has_executable_stack(image),
        gpu_code=_gpu_code(image),
        marks=strings.marks,
    )


def _folders(image: Image, tag: str) -> tuple[str, ...] | None:
    found = image.paths(tag)
    if not found:
        return None
    if found[-1].count(":") >= MAX_SEARCH_FOLDERS:
        raise Malformed(f"more folders to search than the limit of {MAX_SEARCH_FOLDERS:,}")
    return tuple(dict.fromkeys(found[-1].split(":"))) if found[-1] else ()


def _paging(image: Image) -> Paging:
    shifts = [(s.p_vaddr - s.p_offset, s.p_align) for s in image.segments["PT_LOAD"]]
    return Paging(
        math.gcd(Paging().largest_page, *(shift for shift, _ in shifts)),
        not any(alignment and shift & (alignment - 1) for shift, alignment in shifts),
    )


def _has_executable_stack(image: Image) -> bool:
    if stacks := image.segments.get("PT_GNU_STACK"):
        return bool(stacks[-1].p_flags & _EXECUTE)
    return image.target.machine in _EXECUTABLE_BY_DEFAULT


def _gpu_code(image: Image) -> frozenset[str] | None:
    if not image.sections:
        return None
    spans = [span for name in fatbin.SECTIONS if (span := image.sections.get(name))]
    return fatbin.read_gpu_code(image.file, spans)


def _constants(image: Image) -> list[Span]:
    # A name for dlopen may be in an array that is not const.
    data = [span] if (span := image.sections.get(".data")) else []
    if span := image.sections.get(".rodata"):
        return [span, *data]
    loaded = image.segments["PT_LOAD"]
    return [Span(s.p_offset, s.p_filesz) for s in loaded if not s.p_flags & _WRITE] + data
