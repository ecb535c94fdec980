import re
from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._supplies import Supplies
from recipelint.knowledge import Knowledge
from recipelint.model.chain import Ecosystem, Kind
from recipelint.model.circumstances import is_reached
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.installs import Folder, Root
from recipelint.model.setups import Setup

_BUILD_SEARCH = re.compile(r"(?<![\w-])-I ?\$BUILD_PREFIX/include(?![\w/])")
_ELSEWHERE = {
    Root.BUILD: "the build environment",
    Root.ACTIVE: "the build environment",
    Root.SYSTEM: "the build machine's folders",
}


@rule("path-outside-prefix", Severity.WARNING)
def system_searched(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """Another channel's packages may be meant for machines that have the same libraries."""
    tools = knowledge.build_tools
    running = (each for each in setup.invocations if each.program not in tools.text_tools)
    found = (use for each in running for use in each.find(tools.system_search))
    for text, at in dict.fromkeys(found) if setup.has_conventions else ():
        yield Finding(
            f"{text} searches the build machine, whose libraries no user has",
            at,
            "Require the library in host, and search $PREFIX",
            variants=setup.variants,
        )


@rule("path-outside-prefix", Severity.WARNING)
def build_environment_searched(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """Its lib has the compilers' own libraries. A cross-compilation builds tools for itself."""
    if setup.build.merges_build_host or setup.build.is_cross:
        return
    tools = knowledge.build_tools.text_tools
    words = (w for e in setup.invocations if e.program not in tools for w in e.command.arguments)
    for word in (word for word in words if is_reached(word.when)):
        if found := _BUILD_SEARCH.search(str(word.text)):
            supplies = Supplies(setup.in_build, knowledge)
            if supplies.is_complete and supplies.languages <= {"c", "cxx", "fortran"}:
                message = f"{found[0]} searches the build environment, which has only tools"
                yield Finding(message, word.at, "Search $PREFIX", variants=setup.variants)


@rule("path-outside-prefix", Severity.WARNING)
def host_library_elsewhere(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """A flag for a program may well lead into the build environment."""
    chain = knowledge.chain
    for flag in setup.build.flags if not setup.build.merges_build_host else ():
        folder = Folder.of(flag.value) if flag.value else None
        if not folder or folder.root not in _ELSEWHERE or "bin" in folder.rest.split("/"):
            continue
        for name, dependency in setup.in_host.items() if is_reached(flag.when) else ():
            stem = name.removeprefix("lib").removesuffix("-devel").lower()
            if name in setup.in_build or stem not in flag.option.lower().replace("-", "_").split(
                "_"
            ):
                continue
            package = chain.package(name, Ecosystem.CONDA)
            if package and package.kind in (Kind.LIBRARY, Kind.HEADERS):
                yield Finding(
                    f"{flag.name} leads into {_ELSEWHERE[folder.root]}, and {name} is in host",
                    flag.at,
                    "Point it at $PREFIX"
                    if setup.system != "win"
                    else "Point it at %LIBRARY_PREFIX%",
                    (Related(f"{name} is required here", dependency.at),),
                    setup.variants,
                )
