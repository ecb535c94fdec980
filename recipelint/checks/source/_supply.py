"""Which of a recipe's requirements meet what the source wants."""

from msgspec import Struct, structs

from recipelint.knowledge import Knowledge
from recipelint.knowledge.programs import as_written
from recipelint.model.builds import Build, Dependency, Role
from recipelint.model.chain import Ecosystem, KnownPackage, Need
from recipelint.model.conda import CondaBuild
from recipelint.model.directives import depends_on_line
from recipelint.model.places import Place
from recipelint.model.wants import Sought, Want


class Supply(Struct, frozen=True):
    #: What to require, and where; no name if that is not known, or none is needed.
    name: str
    role: Role
    #: The requirements that are it, and those that only bring it along.
    direct: list[Dependency]
    indirect: list[Dependency]
    #: Whether it comes with the toolchain or the build machine.
    is_given: bool = False
    #: Whether it is so widely depended on that a host package which we do not know may bring it.
    may_come_along: bool = False


def _plain(name: str) -> str:
    return name.lower().removeprefix("py-").removeprefix("python-").replace("_", "-")


def supply_of(want: Want, build: Build, knowledge: Knowledge) -> Supply:
    installed = [each for each in build.dependencies if each.role in (Role.BUILD, Role.HOST)]
    program = knowledge.upstream.table("programs").text(want.name, "")
    if want.sought is Sought.LANGUAGE:
        return _language(want.name, build, installed, knowledge)
    if want.sought is Sought.PROGRAM or (want.sought is Sought.CMAKE and program):
        return _program(program or want.name, build, installed, knowledge)
    if want.sought is Sought.DISTRIBUTION:
        return _distribution(want.name, build, installed, knowledge)
    if want.sought is Sought.PACKAGE:
        known = knowledge.chain.package(want.name, Ecosystem.CONDA)
        found = _package((known,) if known else (), want.name, build, installed, knowledge)
        return structs.replace(found, may_come_along=_has_strangers(build, knowledge))
    chain, need = knowledge.chain, Need(want.sought)
    packages = chain.supplying(need, want.name)
    if need in (Need.CMAKE, Need.PKG_CONFIG):
        packages = packages or chain.named_by(want.name)
    found = _package(packages, want.name, build, installed, knowledge)
    features = knowledge.spack_conventions.compiler_features
    is_given = chain.is_system(need, want.name) or want.name.lower() in features
    if want.is_fallback:
        in_c_library = knowledge.upstream.texts("in_c_library")
        is_given = is_given or not packages or want.name.removeprefix("-l") in in_c_library
    return structs.replace(found, is_given=is_given)


def _has_strangers(build: Build, knowledge: Knowledge) -> bool:
    hosted = (each for each in build.dependencies if each.role is Role.HOST)
    return any(not knowledge.chain.package(each.name, Ecosystem.of(build)) for each in hosted)


def _is_only_run(each: Dependency, build: Build, knowledge: Knowledge) -> bool:
    """What a build tool depends on lies where the build does not search for libraries."""
    if each.role is not Role.BUILD:
        return False
    if not build.variant:
        return not any(d.name == each.name and d.role is Role.HOST for d in build.dependencies)
    # With no compiler and no host section, there is only one environment.
    is_apart = any(d.role is Role.HOST or d.function == "compiler" for d in build.dependencies)
    supplier = knowledge.programs.supplier(each.name)
    return is_apart and supplier is not None and not supplier.language


def _package(
    packages: tuple[KnownPackage, ...],
    name: str,
    build: Build,
    installed: list[Dependency],
    knowledge: Knowledge,
) -> Supply:
    ecosystem, stem = Ecosystem.of(build), _plain(name).removeprefix("-l").removeprefix("lib")
    # A virtual lists its providers. Another package with the file may bundle other virtuals too.
    is_virtual = any(
        p.name in v.conda for p in packages[:1] for v in knowledge.chain.names.virtuals
    )

    def meeting(indirectly: bool) -> list[Dependency]:
        # What comes along may be another provider, which the build would not find by that name.
        meant = packages[:1] if indirectly or is_virtual else packages
        met = (
            d for d in installed if knowledge.chain.is_met(meant, [d.name], ecosystem, indirectly)
        )
        return list(met) if packages else []

    namesakes = [d for d in installed if _plain(d.name).removeprefix("lib") == stem]
    alike = [d for d in installed if not packages and stem[:4] in _plain(d.name)]
    best = packages[0].name_in(ecosystem) if packages else ""
    bringing = meeting(True)
    seen = [each for each in bringing if not _is_only_run(each, build, knowledge)]
    is_common = len(seen) < len(bringing) and _has_strangers(build, knowledge)
    return Supply(best, Role.HOST, meeting(False) or namesakes, seen or alike, False, is_common)


def _language(name: str, build: Build, installed: list[Dependency], knowledge: Knowledge) -> Supply:
    if not build.variant:
        return Supply(name, Role.BUILD, [each for each in installed if each.name == name], [])
    programs = knowledge.programs

    def giving(language: str) -> list[Dependency]:
        suppliers = ((each, programs.supplier(each.name)) for each in installed)
        brought = ((each, programs.with_dependencies([s])) for each, s in suppliers if s)
        return [
            each for each, them in brought if any(s.language == language for s in them.values())
        ]

    # conda's C++ compilers install the C compiler too.
    also = giving("cxx") if name == "c" else []
    return Supply(as_written(programs.compiler(name).name), Role.BUILD, giving(name), also)


def _program(name: str, build: Build, installed: list[Dependency], knowledge: Knowledge) -> Supply:
    programs = knowledge.programs
    if not (program := programs.named(name)):
        return Supply("", Role.BUILD, [], [])
    if not isinstance(build, CondaBuild):
        direct = [each for each in installed if each.name in program.spack]
        return Supply("".join(program.spack[:1]), Role.BUILD, direct, [], program.best.is_common)
    direct = [each for each in installed if each.name in program.conda]
    indirect = [each for each in installed if program in programs.of_conda_package(each.name)]
    is_given = knowledge.conventions.image_has(build.build_platform.partition("-")[0], name)
    requirement = program.conda_requirement(build.build_platform)
    return Supply(requirement, Role(program.conda_section), direct, indirect, is_given)


def _distribution(
    name: str, build: Build, installed: list[Dependency], knowledge: Knowledge
) -> Supply:
    own = knowledge.conventions.own_name(name) or name
    direct = [each for each in installed if _plain(each.name) in (_plain(own), _plain(name))]
    known = knowledge.chain.package(own, Ecosystem.CONDA)
    indirect = _package((known,) if known else (), name, build, installed, knowledge).indirect
    is_given = name in knowledge.upstream.texts("implied")
    if build.variant:
        return Supply(own, Role.HOST, direct, indirect, is_given)
    return Supply(
        known.spack if known and known.spack else f"py-{name}", Role.BUILD, direct, [], is_given
    )


def adding(supply: Supply, build: Build) -> str:
    if build.variant:
        name = supply.name.replace("{{", "${{") if "recipe.yaml" in build.at.path else supply.name
        return f"Add {name} to requirements/{supply.role}"
    types = '"build"' if supply.role is Role.BUILD else ""
    return f"Add {depends_on_line(supply.name, types=types)}"


def place_for(supply: Supply, build: Build) -> Place:
    if isinstance(build, CondaBuild):
        return build.section(supply.role).at
    return min((each.at for each in build.dependencies if each.at != build.at), default=build.at)
