"""Answers a source's tests of its options and of the system, from one call's flags."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import pairwise

from recipelint.knowledge import Knowledge
from recipelint.model.axes import PLATFORM
from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of, one_of, opaque
from recipelint.model.flags import Call, Flag, State, Tool
from recipelint.model.source import option_key
from recipelint.model.text import Text, hole
from recipelint.model.wants import Wants, resolved

_SPACK_PLATFORMS = {"linux": "linux", "osx": "darwin", "win": "windows"}
#: Options whose defaults follow one another further than this are not worked out.
_DEEPEST = 12


class Flags:
    def __init__(self, build: Build, call: Call | None, wants: Wants, knowledge: Knowledge) -> None:
        self._build = build
        self._wants = wants
        self._known: dict[tuple[str, str], Condition | None] = {}
        self._depth = 0
        self._flags = _joined(call) if call else []
        self._given = call
        #: When a file that was not read may set any option that no flag does.
        self._unread = NEVER
        if call and call.tool is Tool.CONFIGURE:
            return  # Its -C only turns a cache on.
        pattern = knowledge.upstream.pattern("settings_files")
        for flag in [each for each in self._flags if pattern.fullmatch(str(each))]:
            preset = wants.presets.get(str(flag.value)) if flag.name == "--preset" else None
            if preset is None:
                self._unread |= flag.when
            else:
                self._flags[:0] = _of_preset(preset, flag)

    def ignore_files(self) -> bool:
        """Goes on as if no unread file set anything. False if there is none."""
        had_any, self._unread = self._unread is not NEVER, NEVER
        return had_any

    def resolved(self, when: Condition) -> Condition:
        return resolved(when, self._meaning)

    def passes(self, variable: str) -> Condition:
        given = (*self._given.flags, *self._given.environment) if self._given and variable else ()
        return any_of(flag.when for flag in given if flag.name == variable)

    @cached_property
    def _call(self) -> Call | None:
        call = self._given
        return call and Call(call.tool, call.at, tuple(self._flags), call.when)

    def _meaning(self, kind: str, name: str) -> Condition | None:
        if kind == "system":
            if self._build.variant:
                return ALWAYS if self._build.settings["target_platform"].startswith(name) else NEVER
            return one_of(PLATFORM, [_SPACK_PLATFORMS[name]])
        if (kind, name) not in self._known and self._call and self._depth < _DEEPEST:
            # A default that depends on its own option stays unread.
            self._known[kind, name] = None
            self._depth += 1
            found = self._answer(self._call, kind, name)
            self._known[kind, name] = found if found.size < 200 else None
            self._depth -= 1
        return self._known.get((kind, name))

    def _answer(self, call: Call, kind: str, name: str) -> Condition:
        key, _, word = name.partition("=")
        if call.tool is Tool.CONFIGURE:
            last_first = (flag.key for flag in reversed(call.flags))
            key = next((each for each in last_first if option_key(each) == key), key)
        if kind == "option":
            default = self.resolved(
                self._wants.defaults.get(key, opaque(f"{key} is on by default"))
            )
            return self._when(call, key, _is_on, default, name)
        if kind == "value":
            return self._when(call, key, lambda flag: _has(flag, word), NEVER, name)
        return self._when(call, key, lambda flag: False, ALWAYS, f"no {name}")

    def _when(
        self,
        call: Call,
        key: str,
        test: Callable[[Flag], bool | None],
        default: Condition,
        label: str,
    ) -> Condition:
        settings = call.settings(key)
        yes = any_of(when for flag, when in settings if test(flag))
        unread = any_of(when for flag, when in settings if test(flag) is None)
        absent = call.lacks(key) & ~self._unread
        hidden = ~absent & ~any_of(when for _, when in settings)
        return yes | (absent & default) | ((unread | hidden) & opaque(f"{label} is passed"))


def _is_on(flag: Flag) -> bool | None:
    return None if flag.state is State.UNKNOWN else flag.state is State.ON


def _has(flag: Flag, word: str) -> bool | None:
    if flag.value is None:
        return {State.ON: word == "yes", State.OFF: word == "no"}.get(flag.state)
    return None if flag.value.has_hole else str(flag.value) == word


def _joined(call: Call) -> list[Flag]:
    """With `--preset x` as `--preset=x`."""
    flags = list(call.flags)
    for index, (flag, after) in enumerate(pairwise(call.flags)):
        if str(flag) in ("--preset", "--auto-features") and flag.when == after.when:
            flags[index] = Flag(Text(f"{flag}={after.text.marked}"), flag.at, flag.when, flag.tool)
    return flags


def _of_preset(values: Mapping[str, str], flag: Flag) -> list[Flag]:
    texts = (f"{key}={hole(value) if '$' in value else value}" for key, value in values.items())
    return [Flag(Text(text), flag.at, flag.when, flag.tool) for text in texts]
