import re
from collections.abc import Iterator
from functools import partial

from recipelint.checks import Outcome
from recipelint.checks.link import rule
from recipelint.checks.link._blame import listing
from recipelint.checks.link._intent import Setting, last_words, request, switched
from recipelint.checks.link._switches import verdict_on
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.model.axes import About, Axis
from recipelint.model.binaries import Binary, StaticLibrary, library_stem
from recipelint.model.builds import Build
from recipelint.model.conditions import switch
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag
from recipelint.model.switches import SwitchStatus
from recipelint.model.text import Text, has_hole, show

_EITHER = "-DBUILD_SHARED_LIBS"
_MESON = ("-Ddefault_library", "--default-library")
_KEYS = {"static": "--enable-static", "shared": "--enable-shared"}
_ANY_LIBRARY = r"(^|/)(lib(64)?/?|(lib[^/.]*\.?)?\*+)$"
_TOUCHES = {
    "static": re.compile(rf"\.(a|lib)\b|{_ANY_LIBRARY}"),
    "shared": re.compile(rf"\.(so|dylib|dll)\b|SHLIB_EXT|{_ANY_LIBRARY}"),
}


@rule("wrong-library-kind", Severity.WARNING)
def wrong_library_kind(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """The flags ask for static or for shared libraries, and the files are the other kind."""
    if not built.builds or not built.siblings:
        return
    files = _libraries(built, knowledge)
    is_whole = {
        kind: built.is_whole and not any(_may_drop(build, kind) for build in built.builds)
        for kind in _KEYS
    }
    asked = {
        (kind, on): request(built, partial(_settings, kind=kind), on)
        for kind in _KEYS
        for on in (True, False)
    }
    for kind, other in (("static", "shared"), ("shared", "static")):
        on, off = asked[kind, True], asked[kind, False]
        # With shared libraries asked for too, a static build may be of a bundled dependency.
        if on and on.flag.key == _EITHER and kind == "static" and asked[other, True]:
            on = None
        stems = set(map(library_stem, files[other]))
        unwanted = [path for path in files[kind] if library_stem(path) in stems]
        if kind == "shared" and is_whole[other] and not stems and not asked[other, True]:
            unwanted = files[kind]
        if on and on.certain and is_whole[kind] and files[other] and not files[kind]:
            flag, paths = on.flag, files[other]
            message = f"{flag} asks for {kind} libraries, but there are only {other} ones"
        elif off and off.certain and off.flag.key in (_KEYS[kind], f"+{kind}") and unwanted:
            flag, paths = off.flag, unwanted
            message = f"{flag} turns {kind} libraries off, but they are installed"
        else:
            if on and on.certain and files[kind]:
                yield verdict_on(built, on.flag, SwitchStatus.CONFIRMED, f"has {files[kind][0]}")
            if off and off.certain and is_whole[kind] and files[other] and not files[kind]:
                reason = f"there is no {kind} library"
                yield verdict_on(built, off.flag, SwitchStatus.CONFIRMED, reason)
            continue
        yield verdict_on(built, flag, SwitchStatus.CONTRADICTED, f"has {listing(paths)}")
        yield Finding(
            f"{message}: {listing(paths)}",
            flag.at,
            "The project probably ignores this option; use the one that it reads, or drop it",
            (Related(f"holds {listing(paths)}", built.siblings[0].at),),
            built.variants,
        )


def _settings(build: Build, kind: str) -> Iterator[Setting]:
    for flag, when in last_words(build, lambda flag: flag.key in (_KEYS[kind], _EITHER, *_MESON)):
        if flag.key in _MESON:
            yield flag, flag.meaning.word in (kind, "both"), when
            continue
        inverted = flag.key == _EITHER and kind == "static"
        yield from ((f, state != inverted, w) for f, state, w in switched(flag, when))
    # Spack's variants come last, as a flag is nearer to the cause.
    for variant in build.switches:
        if variant.option == kind:
            yield from switched(variant, variant.when)
    if (member := Axis(About.MEMBER, "libs", kind)) in build.space.axes:
        yield Flag(Text(f"libs={kind}"), build.at), True, switch(member)


def _libraries(built: Built, knowledge: Knowledge) -> dict[str, list[str]]:
    """A static library counts wherever it lies; a shared one unless it is a plugin."""
    found: dict[str, list[str]] = {"static": [], "shared": []}
    for package in built.siblings:
        for path, entry in package.entries():
            if knowledge.libraries.paths.passed_over.search(path):
                continue
            if isinstance(entry, StaticLibrary):
                found["static"].append(path)
            elif isinstance(entry, Binary) and not entry.is_program:
                is_nested = entry.soname.startswith("lib") and "python" not in folder_of(path)
                if built.is_public(entry) or is_nested:
                    found["shared"].append(path)
    return found


def _may_drop(build: Build, kind: str) -> bool:
    words = build.pruned
    return bool(build.gaps) or any(has_hole(w) or _TOUCHES[kind].search(show(w)) for w in words)
