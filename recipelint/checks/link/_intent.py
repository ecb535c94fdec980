"""What the recipe asked of the build that made a package."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from recipelint.loader.built import Built
from recipelint.model.builds import Build
from recipelint.model.chain import Feature
from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of, opaque
from recipelint.model.flags import Flag, State
from recipelint.model.packages import Origin
from recipelint.model.text import Text

#: A flag, the state that it asks for, and when it has the last word.
Setting = tuple[Flag, bool, Condition]


class Request(Struct, frozen=True):
    """`certain` is False if only some variants ask, or if a part of the recipe is unread."""

    flag: Flag
    certain: bool


def request(
    built: Built, settings: Callable[[Build], Iterator[Setting]], on: bool
) -> Request | None:
    """The flag that turns something on; or off, if nothing else turns it on."""
    found = [_request(build, list(settings(build)), on) for build in built.configuring]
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


def switched(flag: Flag, when: Condition, state: State | None = None) -> Iterator[Setting]:
    """`state` is what the flag makes of its subject, if that is not the flag's own."""
    state = flag.state if state is None else state
    if state is State.AUTO:
        # It asks for nothing, but the feature may well be on.
        yield flag, True, when & opaque(f"{flag} finds it")
    elif state is not State.UNKNOWN:
        yield flag, state is State.ON, when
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
                return Request(Flag(Text(("+" if on else "~") + name), package.at, ALWAYS), True)
    return None


def _feature_settings(build: Build, feature: Feature) -> Iterator[Setting]:
    flags = last_words(build, lambda flag: feature.state_by(flag) is not None)
    for flag, when in (*flags, *((variant, variant.when) for variant in build.switches)):
        if (state := feature.state_by(flag)) is not None:
            yield from switched(flag, when, state)


def how_to_narrow(built: Built) -> str:
    """What would settle an uncertain request."""
    if len(built.builds) > 1:
        return "the variant is not known; name it with --variant"
    if built.builds and not built.builds[0].variant and not built.package.spec:
        return "the spec is not known; give it with --spec"
    return "the recipe could not be read far enough to tell; pass a build log with --log"
