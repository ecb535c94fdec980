"""A package beside its last release."""

from functools import cached_property

from msgspec import Struct

from recipelint.loader.built import Built
from recipelint.model.binaries import Binary
from recipelint.model.constraints import allows
from recipelint.model.flags import Flag


class Release(Struct, frozen=True, eq=False, dict=True):
    now: Built
    before: Built

    @property
    def earlier(self) -> str:
        """The last release, as messages name it."""
        package = self.before.package
        return f"{package.name} {package.version}" if package.name else "the previous build"

    @property
    def is_shut_out(self) -> bool:
        """Whether what was built against the last release is pinned away from this one."""
        old, new = self.before.package, self.now.package
        pins = (each for each in old.run_exports if each.name == old.name)
        return any(not allows(pin.constraint, new.version, new.build_id) for pin in pins)

    @cached_property
    def binaries(self) -> list[Binary]:
        """Today's, with those of the build's other outputs, to which a file may have moved."""
        now = self.now
        packages = dict.fromkeys((now.package, *now.siblings, *now.site.checked))
        return [binary for package in packages for binary in now.site.binaries_of(package)]

    @cached_property
    def changed_flags(self) -> list[Flag]:
        """Those that only one of the two was built with, if both recipes are known."""
        old, new = map(_flags, (self.before, self.now))
        if not (self.before.builds and self.now.builds):
            return []
        return [flag for text, flag in (old | new).items() if (text in old) != (text in new)]

    @cached_property
    def dropped_requirements(self) -> set[str]:
        old, new = (
            {each.name for build in side.builds for each in build.dependencies}
            for side in (self.before, self.now)
        )
        return old - new if self.now.builds else set()


def _flags(built: Built) -> dict[str, Flag]:
    return {
        str(flag): flag
        for build in built.configuring
        for given in (build.flags, build.switches, *(call.environment for call in build.calls))
        for flag in given
        if build.space.possible(flag.when)
    }
