"""What the recipe asked of the build that made a package."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from recipelint.knowledge.libraries import Feature
from recipelint.loader.built import Built
from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of, opaque
from recipelint.model.flags import Flag
from recipelint.model.logs import IF_FOUND
from recipelint.model.packages import Origin
from recipelint.model.text import is_literal

#: A flag, the state that it asks for, and when it has the last word.
Setting = tuple[Flag, bool, Condition]
_BOOLEANS = ("on", "off", "true", "false", "yes", "no", "y", "n", "1", "0", "enabled", "disabled")


class Request(NamedTuple):
    """`certain` is False if only some variants ask, or if a part of the recipe is unread."""

    flag: Flag
    certain: bool


def request(
    built: Built, settings: Callable[[Build], Iterator[Setting]], on: bool
) -> Request | None:
    """The flag that turns something on; or off, if nothing else turns it on."""
    found = [_request(build, list(settings(build)), on) for build in built.builds]
    first = next(filter(None, found), None)
    return first and Request(first.flag, all(each and each.certain for each in found))


def _request(build: Build, settings: list[Setting], on: bool) -> Request | None:
    condition = any_of(when for _, state, when in settings if state is on)
    if not on:
        condition &= ~any_of(when for _, state, when in settings if state)
    if condition is NEVER or not build.space.possible(condition):
        return None
    flags = (f for f, state, when in settings if state is on and build.space.possible(when))
    flag = next(flags, None)
    return Request(flag, build.space.certain(condition)) if flag else None


def last_words(build: Build, wanted: Callable[[Flag], bool]) -> Iterator[tuple[Flag, Condition]]:
    for call in build.calls:
        for key in dict.fromkeys(flag.key for flag in call.flags if wanted(flag)):
            yield from call.settings(key)


def switched(flag: Flag, when: Condition) -> Iterator[Setting]:
    if (flag.value or "").lower() in IF_FOUND:
        # It asks for nothing, but the feature may well be on.
        yield flag, True, when & opaque(f"{flag} finds it")
    elif flag.state is not None:
        yield flag, flag.state, when
    else:
        unread = opaque(f"{flag} is on")
        yield flag, True, when & unread
        yield flag, False, when & ~unread


def feature_request(built: Built, feature: Feature, on: bool) -> Request | None:
    if found := request(built, lambda build: _feature_settings(build, feature), on):
        return found
    # With no recipe at hand, a Spack prefix still records its variants.
    package = built.package
    if package.origin is Origin.SPACK and not built.builds:
        for name, value in package.settings.items():
            if value == str(on) and name == feature.name:
                return Request(Flag(("+" if on else "~") + name, package.at, ALWAYS), True)
    return None


def _feature_settings(build: Build, feature: Feature) -> Iterator[Setting]:
    def chooses(flag: Flag) -> bool:
        return bool(feature.choices.fullmatch(f"{flag.option}={flag.value}".replace("-", "_")))

    def switches(flag: Flag) -> bool:
        value = flag.value or ""
        # A CMake variable that holds a path or a name is no switch, whatever it is called.
        if flag.name.startswith("-D") and is_literal(value) and value.lower() not in _BOOLEANS:
            return False
        is_polar = flag.name.startswith(("-D", "--with", "--enable-", "--disable-"))
        return is_polar and bool(feature.options.fullmatch(flag.option.replace("-", "_")))

    for flag, when in last_words(build, lambda flag: switches(flag) or chooses(flag)):
        if chooses(flag):
            yield flag, True, when
        elif switches(flag):
            yield from switched(flag, when)
    for switch in build.switches:
        if switch.text[1:] == feature.name:
            yield switch, switch.text.startswith("+"), switch.when


def how_to_narrow(built: Built) -> str:
    """What would settle an uncertain request."""
    if len(built.builds) > 1:
        return "the variant is not known; name it with --variant"
    if built.builds and not built.builds[0].variant and not built.package.spec:
        return "the spec is not known; give it with --spec"
    return "the recipe could not be read far enough to tell; pass a build log with --log"
