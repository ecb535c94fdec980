from collections.abc import Iterator

from recipelint.checks import Outcome, rule
from recipelint.checks.link._blame import listing, needs_of, subject
from recipelint.checks.link._intent import feature_request, how_to_narrow
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Feature, Libraries
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, Corrupt, Other, StaticLibrary, library_stem
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.logs import IF_FOUND
from recipelint.model.text import show


@rule("feature-not-built", Severity.ERROR)
def asked_for_and_absent(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """A feature was turned on, and no file needs, calls, opens or embeds any of it."""
    libraries = knowledge.libraries
    # Single files are only a part of the build.
    packages = built.siblings or ((built.package,) if built.builds else ())
    for feature in libraries.features if packages else ():
        asked = feature_request(built, feature, on=True)
        if not asked or (asked.flag.value or "").lower() in IF_FOUND:
            continue
        entries = [entry for package in packages for _, entry in package.entries()]
        given = {entry.soname for entry in entries if isinstance(entry, Binary)}
        code = [entry for entry in entries if isinstance(entry, Binary | StaticLibrary)]
        if (
            not code
            or Other.FOREIGN in entries
            or any(_shows(file, feature, libraries, given) for file in code)
        ):
            continue
        what = f"no file shows {feature.title}, though {asked.flag}"
        if any(isinstance(entry, Corrupt) for entry in entries):
            yield Undecided(f"{what} is set; a corrupt file may hold it", asked.flag.at)
        elif not asked.certain:
            yield Undecided(f"{what} may be set: {how_to_narrow(built)}", asked.flag.at)
        elif not built.siblings:
            yield Undecided(f"{what} is set; pass the whole folder or package", asked.flag.at)
        elif not built.is_whole:
            others = listing(built.pairing.absent_outputs)
            yield Undecided(f"{what} is set; pass the outputs {others} too", asked.flag.at)
        else:
            pruned = (show(word).lower() for build in built.builds for word in build.pruned)
            on_purpose = any(feature.name in word and "lib" in word for word in pruned)
            # A variant that sets no flag may only be there to choose the dependencies.
            on_purpose |= asked.flag.text.startswith("+") and not feature.gpu
            evidence = (
                f"none of its {len(code)} compiled files needs, calls or opens {feature.title}"
            )
            yield Finding(
                f"{asked.flag} asks for {feature.title}, but the built files have no trace of it",
                asked.flag.at,
                f"Read configure's or CMake's output: {feature.title} was probably not found, "
                "and the build went on without it",
                (Related(evidence, built.siblings[0].at),),
                built.variants,
                severity=Severity.WARNING if on_purpose else None,
            )


def _shows(
    file: Binary | StaticLibrary, feature: Feature, libraries: Libraries, given: set[str]
) -> bool:
    """The `given` libraries are judged by what they hold, and not by their names."""
    if not file.marks.isdisjoint(feature.marks):
        return True
    if isinstance(file, StaticLibrary):
        return False
    own = libraries.of(feature)
    if any(libraries.named(name) in own for name in (*file.needed, file.soname)):
        return True
    # A static copy may export the library's symbols, and a wrapper may be all that is linked.
    symbols = (*file.imported(), *file.weak_imports.each())
    return (
        any(library.matches(symbol) for symbol in symbols for library in own)
        or any(feature.name in library_stem(name).lower() for name in set(file.needed) - given)
        or not set(feature.marks).isdisjoint(file.exported())
    )


@rule("feature-not-built", Severity.ERROR)
def switched_off_and_linked(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """The reverse: a feature was turned off, and its libraries are needed all the same."""
    libraries = knowledge.libraries
    for feature in libraries.features:
        asked = feature_request(built, feature, on=False)
        if not asked or not asked.certain:
            continue
        needs = [
            (binary, member.name, member.known)
            for binary, member in built.direct_needs()
            if member.known and member.known.feature is feature and member.binary not in built.loads
        ]
        calling = [n for n in needs if any(map(n[2].matches, n[0].imported()))]
        if found := calling or needs:
            binaries = list(dict.fromkeys(binary for binary, _, _ in found))
            yield Finding(
                f"{asked.flag} turns {feature.title} off, but {subject(binaries)} "
                f"needs {found[0][1]}{'' if calling else ', which it does not call'}",
                asked.flag.at,
                "Check the option's name and what else finds the library"
                if calling
                else "A dependency's flags probably brought it in; link with -Wl,--as-needed",
                (needs_of(binaries[0]),),
                built.variants,
                (binaries[0].path, found[0][1]),
                None if calling else Severity.WARNING,
            )
