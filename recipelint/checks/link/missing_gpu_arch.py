import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from recipelint.checks import Outcome
from recipelint.checks.link import rule
from recipelint.checks.link._blame import listing
from recipelint.checks.link._intent import how_to_narrow, last_words
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.axes import About
from recipelint.model.binaries import Binary, StaticLibrary
from recipelint.model.builds import Build
from recipelint.model.chain import Feature
from recipelint.model.conditions import switch
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.flags import Flag
from recipelint.model.gpu_code import can_run, has_code_for
from recipelint.model.places import Place
from recipelint.model.text import Text

_ASKED = re.compile(r"(\d{2,3})([af]?)(-real|-virtual)?")


class Wish(Struct, frozen=True):
    option: str
    at: Place
    architectures: tuple[str, ...]


@rule("missing-gpu-arch", Severity.ERROR)
def missing_gpu_arch(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """An architecture was asked for, and no fat binary has code for it."""
    for feature in knowledge.libraries.features if built.siblings else ():
        wishes = _wishes(built, feature) if feature.architecture_options else []
        if not any(wishes):
            continue
        entries = [entry for package in built.siblings for _, entry in package.entries()]
        holders = [entry for entry in entries if isinstance(entry, Binary) and entry.gpu_code]
        held = {code for binary in holders for code in binary.gpu_code or ()}
        lacking = [
            [a for a in w.architectures if not has_code_for(held, a)] if w else [] for w in wishes
        ]
        wish = next((w for w, absent in zip(wishes, lacking, strict=True) if w and absent), None)
        if not holders or wish is None:
            continue
        absent = [a for a in wish.architectures if all(a in each for each in lacking)]
        if not absent or not built.is_whole or any(_hides_code(e, feature) for e in entries):
            cause = (
                "some of the build's GPU code is not at hand" if absent else how_to_narrow(built)
            )
            yield Undecided(f"the GPU code may not match {wish.option}: {cause}", wish.at)
            continue
        dead = [architecture for architecture in absent if not can_run(held, architecture)]
        outcome = "cannot run there" if dead else "will fall back on more general code"
        yield Finding(
            f"{wish.option} asks for {listing(absent)}, but the GPU code is for "
            f"{', '.join(sorted(held, key=lambda code: (len(code), code)))}, and {outcome}",
            wish.at,
            "The project probably sets its own list; pass the architectures by its own option",
            tuple(Related(", ".join(sorted(b.gpu_code or ())), b.at) for b in holders[:3]),
            built.variants,
            severity=None if dead else Severity.WARNING,
        )


def _hides_code(entry: object, feature: Feature) -> bool:
    if isinstance(entry, StaticLibrary):
        return any("fatbin" in mark for mark in entry.marks.intersection(feature.marks))
    return isinstance(entry, Binary) and entry.gpu_code is None


def _wishes(built: Built, feature: Feature) -> list[Wish | None]:
    """One for each build that the package may be of."""
    package = built.package
    for option in feature.architecture_options:
        if package.spec and (values := _architectures(package.settings.get(option, ""))):
            said = next(filter(None, (_wish(built, b, feature) for b in built.builds)), None)
            at = said.at if said else built.builds[0].at if built.builds else package.at
            return [Wish(option, at, values)]
    return [_wish(built, build, feature) for build in built.configuring]


def _wish(built: Built, build: Build, feature: Feature) -> Wish | None:
    """Options outrank the environment. What a compiler's activation exports is only a default."""
    options = feature.architecture_options
    flags = list(last_words(build, lambda flag: flag.key in options))
    variables = [flag for call in build.calls for flag in call.environment]
    variables += _given_to_commands(build, options)
    flags = flags or [(flag, flag.when) for flag in variables if flag.name in options]
    sure = [
        f for f, when in flags if f.at.path in built.pairing.sources and build.space.certain(when)
    ]
    if values := _architectures(";".join(flag.value.marked for flag in sure if flag.value)):
        return Wish(sure[0].option, sure[0].at, values)
    # A spec may name architectures that the recipe passes to nothing.
    for option in options:
        axes = (a for a in build.space.axes if a.about is About.MEMBER and a.name == option)
        chosen = (a.value for a in axes if build.space.certain(switch(a)))
        if not flags and (values := _architectures(";".join(chosen))):
            return Wish(option, build.at, values)
    return None


def _given_to_commands(build: Build, names: Sequence[str]) -> Iterator[Flag]:
    """As the last command that has each of them gets it; pip and make configure nothing."""
    for name in names:
        having = (command for command in reversed(build.commands) if name in command.variables)
        if command := next(having, None):
            value = command.variables[name]
            yield Flag(Text(f"{name}={value.marked}"), value.at, command.when & value.when)


def _architectures(text: str) -> tuple[str, ...]:
    """In CMake's spelling, from `8.6+PTX` and `sm_86` too."""
    words = (re.sub(r"^(sm|compute)_|\.|\+PTX$", "", word) for word in re.split("[;, ]", text))
    return tuple(dict.fromkeys(filter(_ASKED.fullmatch, words)))
