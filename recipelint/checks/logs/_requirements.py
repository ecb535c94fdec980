"""From what a build could not find to the requirement that would supply it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from msgspec import Struct, structs

from recipelint.checks.logs._blame import Search, Suspect
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Lack
from recipelint.knowledge.programs import Use, as_written
from recipelint.model.builds import Build, Dependency, Role
from recipelint.model.chain import Ecosystem, KnownPackage, Need
from recipelint.model.conda import CondaBuild
from recipelint.model.directives import depends_on_line
from recipelint.model.logs import LoggedBuild
from recipelint.model.stops import Stage

_NEEDS = {
    Lack.HEADER: Need.HEADER,
    Lack.CMAKE: Need.CMAKE,
    Lack.PKG_CONFIG: Need.PKG_CONFIG,
    Lack.LIBRARY: Need.LIBRARY,
    Lack.PYTHON: Need.PYTHON,
}
#: What to try when the requirement is there.
_POINTERS = {
    Lack.HEADER: "add the folder that has the header to CPPFLAGS with -I",
    Lack.CMAKE: "pass its prefix in CMAKE_PREFIX_PATH, and check the components that are asked for",
    Lack.PKG_CONFIG: "add the folder of its .pc file to PKG_CONFIG_PATH",
    Lack.LIBRARY: "add its lib folder to LDFLAGS with -L and -Wl,-rpath",
    Lack.PYTHON: "run the Python that it is installed for, and pip with --no-build-isolation",
    Lack.PROGRAM: "call it by the name that it has there",
    Lack.COMPILER: "have the build use $CC, $CXX or $FC and not a fixed name",
    Lack.PACKAGE: "tell the build where it is, with the project's own option",
}


class Wanted(Struct, frozen=True):
    lack: Lack
    #: As the log has it.
    name: str
    role: Role
    #: The package to require in each ecosystem; empty where that is not known.
    packages: dict[Ecosystem, str]
    is_supplied_by: Callable[[str, Ecosystem], bool]


def wanted_for(lack: Lack, name: str, logged: LoggedBuild, knowledge: Knowledge) -> Wanted:
    found = _compiler(name, knowledge) if lack in (Lack.COMPILER, Lack.PROGRAM) else None
    if not found and lack in (Lack.PROGRAM, Lack.PACKAGE, Lack.COMPILER):
        is_library = lack is Lack.PACKAGE and _is_library(name, knowledge)
        found = None if is_library else _program(name, logged, knowledge)
    found = found or _package(lack, name, knowledge)
    stop = logged.log.stop
    return (
        structs.replace(found, role=Role.RUN) if stop and stop.step.stage is Stage.TEST else found
    )


def _is_library(name: str, knowledge: Knowledge) -> bool:
    """A tool may ship a library of another name, as flex does, and is wanted for its program."""
    for package in knowledge.chain.named_by(name):
        tool = knowledge.programs.supplier(package.name)
        is_namesake = name.lower().removeprefix("lib") in package.libraries
        if package.libraries and (not tool or (tool.use is not Use.TOOL and is_namesake)):
            return True
    return False


def _compiler(name: str, knowledge: Knowledge) -> Wanted | None:
    if not (language := knowledge.log_words.language_of(name)):
        return None
    packages = {Ecosystem.CONDA: as_written(f"compiler:{language}"), Ecosystem.SPACK: language}
    names = (f"compiler:{language}", language)
    return Wanted(Lack.COMPILER, name, Role.BUILD, packages, lambda each, _: each in names)


def _program(name: str, logged: LoggedBuild, knowledge: Knowledge) -> Wanted | None:
    programs = knowledge.programs
    if not (program := programs.named(name) or programs.named(name.lower())):
        return None
    platform = next((b.target_platform for b in logged.builds if isinstance(b, CondaBuild)), "")
    packages = {
        Ecosystem.CONDA: program.conda_requirement(platform),
        Ecosystem.SPACK: "".join(program.spack[:1]),
    }

    def supplies(each: str, ecosystem: Ecosystem) -> bool:
        if ecosystem is Ecosystem.SPACK:
            return each in program.spack
        return program in programs.of_conda_package(each)

    return Wanted(Lack.PROGRAM, name, Role(program.conda_section), packages, supplies)


def _package(lack: Lack, name: str, knowledge: Knowledge) -> Wanted:
    chain = knowledge.chain
    known: tuple[KnownPackage, ...] = chain.supplying(_NEEDS[lack], name) if lack in _NEEDS else ()
    if lack in (Lack.CMAKE, Lack.PKG_CONFIG, Lack.PACKAGE):
        known = known or chain.named_by(name)
    packages = {each: known[0].name_in(each) if known else "" for each in Ecosystem}
    tool = knowledge.programs.supplier(_guess(lack, name, Ecosystem.CONDA))
    if lack is Lack.PYTHON and tool and not known:
        packages = {Ecosystem.CONDA: tool.name, Ecosystem.SPACK: "".join(tool.spack[:1])}

    def supplies(each: str, ecosystem: Ecosystem) -> bool:
        if known:
            return chain.is_met(known, [each], ecosystem)
        return each.removeprefix("py-") == _guess(lack, name, ecosystem).removeprefix("py-")

    role = Role.BUILD if lack in (Lack.PROGRAM, Lack.COMPILER) else Role.HOST
    return Wanted(lack, name, role, packages, supplies)


def _guess(lack: Lack, name: str, ecosystem: Ecosystem) -> str:
    """Most packages go by the name that the build knows them by."""
    guess = name.removeprefix("-l").partition("/")[0].partition(".")[0].lower().replace("_", "-")
    return f"py-{guess}" if lack is Lack.PYTHON and ecosystem is Ecosystem.SPACK else guess


def declaring(wanted: Wanted, build: Build) -> list[Dependency]:
    """The recipe's own requirements that supply it, one in the right section first."""
    found = [
        each
        for each in build.dependencies
        if wanted.is_supplied_by(each.name, Ecosystem.of(build)) and build.space.possible(each.when)
    ]
    return sorted(found, key=lambda each: not _serves(each, wanted, build))


def _serves(dependency: Dependency, wanted: Wanted, build: Build) -> bool:
    if isinstance(build, CondaBuild):
        is_merged = build.merges_build_host and Role.RUN not in (dependency.role, wanted.role)
        return dependency.role is wanted.role or is_merged
    return dependency.role is wanted.role or (
        dependency.role is Role.BUILD and wanted.lack in (Lack.PYTHON, Lack.PROGRAM)
    )


def cure_for(wanted: Wanted, logged: LoggedBuild, ecosystem: Ecosystem) -> str:
    build = next(iter(logged.builds), None)
    declared = next(iter(declaring(wanted, build)), None) if build else None
    if not (build and declared):
        return _adding(wanted, ecosystem)
    name = as_written(declared.name)
    if not _serves(declared, wanted, build):
        if ecosystem is Ecosystem.SPACK:
            kind = 'type="build"' if _is_to_build(wanted) else "the type link"
            return f"Give the dependency on {name} {kind}"
        return f"Add {name} to {wanted.role}: it is only in {declared.section}"
    unless = "" if build.space.certain(declared.when) else "widen its when= to this spec, or "
    return f"{name} is required already: {unless}{_POINTERS[wanted.lack]}"


def _adding(wanted: Wanted, ecosystem: Ecosystem) -> str:
    package = wanted.packages[ecosystem]
    guess = _guess(wanted.lack, wanted.name, ecosystem)
    if ecosystem is Ecosystem.CONDA:
        section = "run, or to the test's requirements" if wanted.role is Role.RUN else wanted.role
        unknown = f"the package that has {wanted.name} (perhaps {guess})"
        return f"Add {package or unknown} to {section}"
    directive = depends_on_line(package or guess, types='"build"' if _is_to_build(wanted) else "")
    if package:
        return f"Add {directive}"
    return f"Depend on the package that has {wanted.name}, perhaps with {directive}"


def _is_to_build(wanted: Wanted) -> bool:
    return wanted.role is Role.BUILD or wanted.lack is Lack.PYTHON


def requiring(wanted: Wanted) -> list[Search]:
    """The requirement that is there, or else the place for the one that is not."""

    def declared(build: Build) -> Iterator[Suspect]:
        own = (each for each in declaring(wanted, build) if each.at != build.at)
        return (Suspect(each.at, each.when) for each in own)

    return [declared, section_for(wanted.role)]


def section_for(role: Role) -> Search:
    def search(build: Build) -> Iterator[Suspect]:
        if isinstance(build, CondaBuild):
            yield Suspect(build.section(role).at)
        else:
            places = (each.at for each in build.dependencies)
            yield Suspect(max(places, key=lambda at: at.line or 0, default=build.at))

    return search
