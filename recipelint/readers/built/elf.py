"""Reads one ELF file into the model."""

from collections.abc import Sequence

from recipelint.model.binaries import Binary, Other
from recipelint.model.places import Place
from recipelint.readers.built import fatbin
from recipelint.readers.built.image import Image
from recipelint.readers.built.spans import Malformed, OpenFile, Span
from recipelint.readers.built.symbols import read_symbols

MAX_SEARCH_FOLDERS = 2_000

_WORTH_SEARCHING_BYTES = 16 << 20
_EXECUTE, _WRITE = 1, 2
_PIE_FLAG = 0x8000000
_DEVICES = ("none", "cuda", "amdgpu", "bpf", "intelgt", "qdsp6")
# Elsewhere a file with no PT_GNU_STACK gets a stack that cannot be executed.
_EXECUTABLE_BY_DEFAULT = ("x86_64", "386", "s390", "arm")


def read_elf(file: OpenFile, path: str, at: Place, marks: Sequence[str]) -> Binary | Other:
    image = Image(file)
    if image.header.e_type in ("ET_REL", "ET_CORE") or image.target.machine in _DEVICES:
        return Other.INERT
    if image.header.e_type not in ("ET_EXEC", "ET_DYN") or "PT_LOAD" not in image.segments:
        raise Malformed("the headers describe nothing to load")
    if ".dynamic" in image.sections and image.sections[".dynamic"] is None:
        return Other.INERT  # Debugging data, split from its library.
    for segment in image.segments["PT_LOAD"]:
        file.require(Span(segment.p_offset, segment.p_filesz), "a loaded segment")
    if "PT_DYNAMIC" not in image.segments:
        return Other.INERT

    sonames, needed = image.paths("DT_SONAME"), image.paths("DT_NEEDED")
    is_program = (
        image.header.e_type == "ET_EXEC"
        or bool(image.value("DT_FLAGS_1") & _PIE_FLAG)
        or ("PT_INTERP" in image.segments and not sonames)
    )
    if is_program and not needed and "PT_INTERP" not in image.segments:
        return Other.INERT  # A static program that relocates itself.
    runpath = _folders(image, "DT_RUNPATH")
    symbols = read_symbols(image, is_program)
    gpu_code = _gpu_code(image)
    return Binary(
        path=path,
        at=at,
        target=image.target,
        is_program=is_program,
        soname=sonames[-1] if sonames else "",
        needed=tuple(dict.fromkeys(needed)),
        rpath=(_folders(image, "DT_RPATH") or ()) if runpath is None else (),
        runpath=runpath,
        imports=symbols.imports,
        weak_imports=symbols.weak_imports,
        exports=symbols.exports,
        versions=symbols.versions,
        executable_stack=_has_executable_stack(image),
        gpu_code=gpu_code,
        marks=_marks(image, marks),
    )


def _folders(image: Image, tag: str) -> tuple[str, ...] | None:
    found = image.paths(tag)
    if not found:
        return None
    if found[-1].count(":") >= MAX_SEARCH_FOLDERS:
        raise Malformed(f"more folders to search than the limit of {MAX_SEARCH_FOLDERS:,}")
    return tuple(dict.fromkeys(found[-1].split(":"))) if found[-1] else ()


def _has_executable_stack(image: Image) -> bool:
    if stacks := image.segments.get("PT_GNU_STACK"):
        return bool(stacks[-1].p_flags & _EXECUTE)
    return image.target.machine in _EXECUTABLE_BY_DEFAULT


def _gpu_code(image: Image) -> frozenset[str] | None:
    if not image.sections:
        return None
    spans = [span for name in fatbin.SECTIONS if (span := image.sections.get(name))]
    return fatbin.read_gpu_code(image.file, spans)


def _marks(image: Image, marks: Sequence[str]) -> frozenset[str]:
    in_sections = frozenset(image.sections.keys() & marks)
    constants = _constants(image)
    # A vast library of GPU kernels is not searched, and so might hold any string.
    if in_sections and sum(span.size for span in constants) > _WORTH_SEARCHING_BYTES:
        return frozenset(marks)
    return in_sections | image.file.find(marks, constants)


def _constants(image: Image) -> list[Span]:
    if span := image.sections.get(".rodata"):
        return [span]
    loaded = image.segments["PT_LOAD"]
    return [Span(s.p_offset, s.p_filesz) for s in loaded if not s.p_flags & _WRITE]
