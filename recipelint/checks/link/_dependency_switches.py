"""Holds a switch against the libraries of the dependency that it names."""

from functools import cached_property, lru_cache

from msgspec import Struct

from recipelint.checks.link._blame import listing, needs_of, subject
from recipelint.checks.link._intent import how_to_narrow
from recipelint.checks.link._switches import Asked, switches_of
from recipelint.knowledge.chain import Chain
from recipelint.knowledge.names import plain
from recipelint.loader.built import Built
from recipelint.loader.supplies import Supplies, Supply
from recipelint.loader.traces import Trace, Traces, Way
from recipelint.model.axes import switch_axis
from recipelint.model.binaries import (
    Corrupt,
    Other,
    StaticLibrary,
    StaticProgram,
    file_name,
    library_key,
    library_stem,
)
from recipelint.model.builds import Role
from recipelint.model.chain import Claim, Kind, Switch
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import State
from recipelint.model.packages import Package
from recipelint.model.switches import SwitchStatus


class Judgement(Struct, frozen=True):
    status: SwitchStatus
    reason: str
    is_undecided: bool = False
    finding: Finding | None = None


def confirmed(reason: object) -> Judgement:
    return Judgement(SwitchStatus.CONFIRMED, str(reason))


def unverified(reason: str) -> Judgement:
    return Judgement(SwitchStatus.UNVERIFIED, reason)


def undecided(reason: str) -> Judgement:
    return Judgement(SwitchStatus.UNVERIFIED, reason, is_undecided=True)


class Judge:
    def __init__(self, built: Built, chain: Chain) -> None:
        self._built = built
        self._chain = chain
        self.asked = switches_of(built, chain)
        self.supplies = Supplies(built, chain)
        self.traces = Traces(built, self._outputs(), self.supplies, chain)
        self._named: dict[tuple[str, ...], Supply | None] = {}

    def supply(self, switch: Switch) -> Supply | None:
        if switch.subjects not in self._named:
            self._named[switch.subjects] = self.supplies.named(switch.subjects)
        return self._named[switch.subjects]

    def __call__(self, asked: Asked) -> Judgement:
        switch = asked.switch
        supply = self.supply(switch)
        is_named = supply is not None and (supply.declared or supply.is_described)
        if not is_named and asked.certain and (brought := self._brought_by(switch)):
            return confirmed(brought)
        if supply is None:
            return unverified("it names no library")
        trace = None if switch.state is State.OFF else self.traces.of(supply)
        if not (trace or supply.declared or supply.is_described):
            return unverified("it names no library")
        if not trace and switch.state is not State.OFF:
            trace = self.traces.private_copy(supply)
        if switch.state is State.UNKNOWN:
            return unverified(f"its value is not known{f'; {trace}' if trace else ''}")
        if switch.state is State.AUTO:
            return unverified(f"it is left to detection; {trace or f'no file uses {supply.title}'}")
        judged = self._off(switch, supply) if switch.state is State.OFF else None
        judged = judged or self._on(switch, supply, trace)
        if asked.certain or judged.status is SwitchStatus.UNVERIFIED:
            return judged
        reason = f"{judged.reason}, but {how_to_narrow(self._built)}"
        return Judgement(SwitchStatus.UNVERIFIED, reason, is_undecided=bool(judged.finding))

    def would_show(self, supply: Supply) -> bool:
        """Whether the files at hand would have a trace of it, if they used it."""
        is_unseen = self._is_inline(supply) or self._may_be_static(supply)
        return supply.has_shared and not is_unseen and not self._not_at_hand(supply)

    def _brought_by(self, switch: Switch) -> Trace | None:
        """A Spack variant with a name of its own stands for the dependencies that it adds."""
        axis = switch_axis(switch.flag.option)
        is_on = switch.flag.key.startswith("+") and switch.state is State.ON
        names = (
            each.name
            for build in self._built.builds
            for each in (build.dependencies if is_on else ())
            if each.role is Role.HOST and axis in each.when.axes and build.space.certain(each.when)
        )
        return next(filter(None, (self.traces.of(self.supplies.of(name)) for name in names)), None)

    def _on(self, switch: Switch, supply: Supply, trace: Trace | None) -> Judgement:
        if trace and not self._is_bundled_copy(switch, supply, trace):
            return confirmed(trace)
        if excuse := self._leaves_no_trace(switch, supply, has_copy=bool(trace)):
            return unverified(excuse)
        if missing := self._not_at_hand(supply):
            return undecided(f"no file uses {supply.title}; {missing}")
        title, flag = supply.title, switch.flag
        if doubt := self.traces.doubt_of_copy(supply):
            return unverified(f"no file links {title}, which may be linked statically: {doubt}")
        if doubt := self.traces.doubt_of_opening(supply):
            return unverified(f"no file links {title}, which may be opened at run time: {doubt}")
        if trace:
            message = f"{flag} asks for {supply.declared}'s {title}, but {trace} and none links it"
            outcome = "fell back on its own copy"
        else:
            message = f"{flag} asks for {title}, but the built files have no trace of it"
            outcome = "went on without it"
        count = len(self.traces.binaries)
        names = self._library_names(supply)
        reason = f"no compiled file links, opens or calls {names} ({count:,} read)"
        reason = reason if count > 1 else f"no file links, opens or calls {names}"
        # A variant that sets no flag may only be there to choose the dependencies.
        is_sure = not trace and not flag.key.startswith("+") and not self._is_pruned(supply)
        finding = Finding(
            message,
            flag.at,
            f"Read configure's or CMake's output: {title} was probably not found, "
            f"and the build {outcome}",
            (Related(reason, self._built.siblings[0].at),),
            self._built.variants,
            severity=None if is_sure else Severity.WARNING,
        )
        return Judgement(SwitchStatus.CONTRADICTED, str(trace or reason), finding=finding)

    def _off(self, switch: Switch, supply: Supply) -> Judgement:
        if not supply.has_shared and not supply.libraries:
            return unverified(self._what_it_is(supply))
        links = list(self.traces.links(supply))
        if not links:
            if (
                supply.virtual
                and (trace := self.traces.of(supply))
                and trace.way is not Way.THROUGH
            ):
                return unverified(f"{trace}, which may be for another purpose")
            if not self._built.siblings:
                return unverified("these files do not link it, and others of the build may")
            return confirmed(f"no file links {self._library_names(supply)}")
        # Of a package with many libraries, the switch may be about one.
        start = plain(supply.word)
        if any(plain(f"lib{key}").startswith(start) for key in supply.libraries):
            links = [(b, t) for b, t in links if plain(library_key(t.name)).startswith(start)]
            if not links:
                return confirmed(f"no file links lib{supply.word.removeprefix('lib')}")
        calling = [link for link in links if self.traces.calls(link[0], supply) is not False]
        binary, trace = (calling or links)[0]
        if other := self._asking_for(switch, library_key(trace.name)):
            return unverified(f"{trace}, as {other.flag} may ask")
        if switch.claim is not Claim.USE or (supply.virtual and not supply.virtual.leaves_trace):
            return unverified(f"{trace}, which may be for another part of the project")
        if not calling:
            return unverified(f"{trace} and calls nothing in it")
        binaries = list(dict.fromkeys(each for each, _ in calling))
        is_sure = not supply.declared and self.traces.calls(binary, supply)
        finding = Finding(
            f"{switch.flag} turns {supply.title} off, but {subject(binaries)} needs {trace.name}",
            switch.flag.at,
            "Check the option's name and what else finds the library",
            (needs_of(binary),),
            self._built.variants,
            (binary.path, trace.name),
            None if is_sure and not switch.flag.key.startswith("+") else Severity.WARNING,
        )
        return Judgement(SwitchStatus.CONTRADICTED, str(trace), finding=finding)

    def _asking_for(self, switch: Switch, key: str) -> Switch | None:
        """Another switch that may have brought the library in."""
        others = (each.switch for each in self.asked if each.switch.state is not State.OFF)
        # One that only lifts a demand or a ban, as -DREQUIRE_X=OFF does, asks for nothing.
        others = (s for s in others if (s.state, s.flag.state) != (State.AUTO, State.OFF))
        return next((s for s in others if (supply := self.supply(s)) and supply.has(key)), None)

    def _is_bundled_copy(self, switch: Switch, supply: Supply, trace: Trace) -> bool:
        """Whether the files define what they were told to take from a shared library."""
        if not switch.is_external or trace.way is not Way.HOLDS:
            return False
        if supply.has_static or self.supplies.offers_archive(supply):
            return False
        others = (each for each in self.traces.each_of(supply) if each.way is not Way.HOLDS)
        return supply.is_in_host and not self._is_inline(supply) and not any(others)

    def _leaves_no_trace(self, switch: Switch, supply: Supply, has_copy: bool) -> str:
        """Why a build that honoured the switch might not show it."""
        title, virtual = supply.title, supply.virtual
        if virtual and not virtual.leaves_trace:
            return f"no file links {title}, which can be used without that"
        if not supply.is_described:
            return "" if supply.is_in_host else f"{supply.declared} is not there to be linked"
        if not supply.has_shared:
            return self._what_it_is(supply)
        if self.supplies.is_of_this_project(supply):
            return f"{title} is a part of this project, which {supply.declared} ships"
        if self._is_inline(supply):
            return f"no file links {title}, whose headers can be used alone"
        if not supply.is_in_host and not (virtual and not virtual.needs_declaring):
            return (
                f"no file uses {title}, and it is not a host dependency; the source may bundle it"
            )
        if switch.claim is not Claim.USE and not has_copy:
            return f"no file uses {title}, and the switch does not say that one must"
        if self._is_hidden(supply):
            return f"no file links {title}, which the recipe hides from pkg-config"
        if self._may_be_static(supply):
            return f"no file links {title}, and a static copy may leave no trace"
        if plugin := self._plugin_named(supply) or self._archive_named(supply):
            return f"{plugin} is named for it, and does not link it"
        return ""

    def _not_at_hand(self, supply: Supply) -> str:
        """What would have to be given to tell that nothing uses it."""
        built, entries = self._built, self.traces.entries.values()
        if not built.siblings:
            return "pass the whole folder or package"
        if any(isinstance(entry, Corrupt) or entry is Other.FOREIGN for entry in entries):
            return "a file that could not be read may use it"
        if absent := self._absent_outputs(supply):
            return f"pass the outputs {listing(absent)} too"
        if not supply.is_described:
            return f"what {supply.declared} ships is not known, so pass --prefix with it"
        if unknown := sorted(self.traces.unknown_libraries):
            return f"{listing(unknown)} may load it, so pass --prefix with the dependencies"
        return ""

    def _absent_outputs(self, supply: Supply) -> list[str]:
        """Those that share the build's files, and those that have the dependency too."""
        pairing = self._built.pairing
        users = (
            name
            for build in pairing.others
            if any(each.name == supply.declared for each in build.dependencies)
            for name in build.outputs or (build.name,)
        )
        given = {package.name for package in self.traces.packages}
        return sorted({*pairing.absent_outputs, *users} - given)

    def _outputs(self) -> list[Package]:
        """The recipe's outputs, be they given to be checked or installed in a prefix."""
        built, own = self._built, self._built.package
        names = {name for build in built.pairing.others for name in (build.name, *build.outputs)}
        names.update(built.pairing.absent_outputs)
        names -= {each.name for each in built.siblings}
        others = {
            package.name: package
            for package in reversed(built.site.everyone)
            if package.name in names and is_of_same_build(package, own)
        }
        return [*(built.siblings or (own,)), *others.values()]

    def _what_it_is(self, supply: Supply) -> str:
        name, kinds = supply.declared or supply.title, {each.kind for each in supply.known}
        files = [path for package in supply.given for path in package.files]
        if not supply.is_described:
            return f"no file links a library named for {name}, whose contents are not known"
        if supply.has_static or Kind.LIBRARY in kinds:
            return f"{name} has no shared library to link"
        if Kind.HEADERS in kinds or any("include/" in path for path in files):
            return f"{name} is header-only"
        if Kind.TOOL in kinds or any(path.startswith("bin/") for path in files):
            return f"{name} is a tool"
        return f"{name} has no library"

    def _is_inline(self, supply: Supply) -> bool:
        return any(each.name in self._chain.names.inline for each in supply.known)

    def _may_be_static(self, supply: Supply) -> bool:
        """Whether it may be linked statically, or be used by files that link nothing yet."""
        if self._has_unlinked_code:
            return True
        word = plain(supply.word)
        said = [str(flag) for build in self._built.builds for flag in build.flags]
        said += [each.name for build in self._built.builds for each in build.dependencies]
        return any(self._chain.names.words.links_statically(text, word) for text in said)

    @cached_property
    def _has_unlinked_code(self) -> bool:
        """A static library with no shared twin does not say what it needs."""
        shared = {library_key(binary.name) for binary in self.traces.binaries}
        static = [p for p, entry in self.traces.entries.items() if isinstance(entry, StaticLibrary)]
        has_twin = any(
            library_key(path).removesuffix("_static").removesuffix("-static") in shared
            for path in static
        )
        has_libraries = any(not binary.is_program for binary in self.traces.binaries)
        return (bool(static) and not has_twin and not has_libraries) or any(
            isinstance(entry, StaticProgram) for entry in self.traces.entries.values()
        )

    def _plugin_named(self, supply: Supply) -> str:
        plugins = (b for b in self.traces.binaries if self._built.is_plugin(b) and b.needed)
        named = (b.path for b in plugins if plain(library_stem(b.name)) == plain(supply.word))
        return next(named, "")

    def _archive_named(self, supply: Supply) -> str:
        """A part that is only a static library leaves the linking to those who use it."""
        shared = {library_key(binary.name) for binary in self.traces.binaries}
        for path, entry in self.traces.entries.items():
            is_alone = isinstance(entry, StaticLibrary) and library_key(path) not in shared
            if is_alone and library_key(path).replace("_", "-").endswith(f"-{supply.word}"):
                return path
        return ""

    def _is_hidden(self, supply: Supply) -> bool:
        """Removing a dependency's .pc file leaves the build only its headers."""
        names = (file_name(str(word)) for build in self._built.builds for word in build.pruned)
        return f"{supply.word}.pc" in names

    def _is_pruned(self, supply: Supply) -> bool:
        words = (str(word).lower() for build in self._built.builds for word in build.pruned)
        return any(plain(supply.word) in file_name(word) for word in words)

    def _library_names(self, supply: Supply) -> str:
        keys = sorted(
            supply.libraries, key=lambda key: (not supply.is_namesake(key), len(key), key)
        )
        if supply.virtual and supply.virtual.title:
            return f"a library for {supply.title}"
        return (
            listing([f"lib{key}" for key in keys]).replace(" and ", " or ")
            if keys
            else supply.title
        )


@lru_cache(maxsize=1)
def judge_of(built: Built, chain: Chain) -> Judge:
    """The rules run on one package after another, and share what is found in its files."""
    return Judge(built, chain)


def is_of_same_build(one: Package, other: Package) -> bool:
    agree = all(other.settings.get(key, value) == value for key, value in one.settings.items())
    return agree and (one.version, one.platform) == (other.version, other.platform)
