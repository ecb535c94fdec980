import re
from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._supplies import Supplies
from recipelint.knowledge import Knowledge
from recipelint.knowledge.programs import Use
from recipelint.model.chain import Ecosystem, Kind
from recipelint.model.circumstances import is_reached
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.installs import Folder, Root
from recipelint.model.invocations import Invocation
from recipelint.model.setups import Setup

_BUILD_SEARCH = re.compile(r"(?<![\w-])-I ?\$BUILD_PREFIX/include(?![\w/])")
_ELSEWHERE = {
    Root.BUILD: "the build environment",
    Root.ACTIVE: "the build environment",
    Root.SYSTEM: "the build machine's folders",
}


def _has_only_tools(supplies: Supplies) -> bool:
    may_have_headers = any(each.use is Use.BOTH for each in supplies.packages.values())
    return supplies.is_complete and not may_have_headers and "cuda" not in supplies.languages


def _building(setup: Setup, knowledge: Knowledge) -> Iterator[Invocation]:
    """Not what edits text, by itself or through find, nor what builds a tool for this machine."""
    for each in setup.invocations:
        edits = knowledge.build_tools.edits_text(each)
        if not (edits or any("_FOR_BUILD" in str(word.text) for word in each.command.words)):
            yield each


@rule("path-outside-prefix", Severity.WARNING)
def system_searched(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """Another channel's packages may be meant for machines that have the same libraries."""
    tools = knowledge.build_tools
    found = (use for each in _building(setup, knowledge) for use in each.find(tools.system_search))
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
    for each in _building(setup, knowledge):
        found = (word for word in each.command.arguments if _BUILD_SEARCH.search(str(word.text)))
        word = next(found, None)
        if word and is_reached(word.when) and _has_only_tools(Supplies(setup.in_build, knowledge)):
            message = "-I$BUILD_PREFIX/include searches the build environment, which has only tools"
            yield Finding(message, word.at, "Search $PREFIX", variants=setup.variants)


@rule("path-outside-prefix", Severity.WARNING)
def host_library_elsewhere(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """A flag for a program may well lead into the build environment."""
    chain = knowledge.chain
    for flag in setup.build.flags if not setup.build.merges_build_host else ():
        folder = Folder.of(flag.value) if flag.value else None
        if not folder or folder.root not in _ELSEWHERE or "bin" in folder.rest.split("/"):
            continue
        words = flag.option.lower().replace("-", "_").split("_")
        for name, dependency in setup.in_host.items() if is_reached(flag.when) else ():
            stem = name.removeprefix("lib").removesuffix("-devel").lower()
            if name in setup.in_build or stem not in words:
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
