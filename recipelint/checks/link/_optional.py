"""Whether a package is meant to load on a node that has no GPU, or no GPU toolkit."""

from collections.abc import Iterator

from msgspec import Struct

from recipelint.checks.link._intent import Setting, last_words, request, switched
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Supplier
from recipelint.loader.built import Built
from recipelint.loader.loads import Member, Reach
from recipelint.model.binaries import Binary, library_stem
from recipelint.model.builds import Build, Role
from recipelint.model.chain import Feature
from recipelint.model.findings import Severity
from recipelint.model.flags import Flag
from recipelint.model.packages import Origin


class Verdict(Struct, frozen=True):
    severity: Severity
    reason: str


def declared(built: Built, *roles: Role) -> list[str] | None:
    """The names of its dependencies, from its metadata or else its recipe. None if unknown."""
    package = built.package
    if package.has_metadata:
        if Role.OPTIONAL in roles:
            return [requirement.name for requirement in package.optional]
        given, absent = built.closure
        return [r.name for p in (package, *given) for r in p.requires] + [r.name for r in absent]
    if not built.builds:
        return None
    return [
        dependency.name
        for build in built.builds
        for dependency in build.dependencies
        # A compiler adds its own run dependencies.
        if dependency.role in roles
        or (Role.RUN in roles and dependency.name.startswith("compiler:"))
        if build.space.possible(dependency.when)
    ]


def is_optional(built: Built, feature: Feature) -> bool:
    names = declared(built, Role.OPTIONAL) or ()
    return any(feature.is_packaged_as(name) or name == feature.device_package for name in names)


def is_core(built: Built, binary: Binary, feature: Feature, knowledge: Knowledge) -> bool:
    """A library named after the GPU is an add-on; a program is core if none can do without."""
    if knowledge.projects.is_core(binary.name):
        return True
    if knowledge.libraries.named(binary.name) in knowledge.libraries.of(feature):
        return False
    if binary.is_program:
        return feature in built.features_of_all
    stem = library_stem(binary.name).lower()
    return built.is_public(binary) and not any(word in stem for word in (feature.name, "gpu"))


def verdict(built: Built, root: Binary, member: Member, knowledge: Knowledge) -> Verdict | None:
    """Why the file should not need this GPU library; None if it may."""
    library = member.known
    feature = library.feature if library else None
    if not (library and feature and feature.gpu and is_core(built, root, feature, knowledge)):
        return None
    required = declared(built, Role.HOST, Role.RUN)
    toolkit = [name for name in required or () if feature.is_packaged_as(name)]
    is_known_core = knowledge.projects.is_core(root.name)
    optional = f"{feature.title} is declared optional" if is_optional(built, feature) else ""

    if library.supplier is Supplier.DRIVER:
        if feature.device_package in (required or ()):
            return None
        if is_known_core or (optional and not _suppliers(built, toolkit, feature)):
            return Verdict(Severity.ERROR, "it will not load on a node without a GPU driver")
        if flag := _plugins_asked(built, knowledge):
            reason = f"it will not load on a node without a GPU driver, in spite of {flag.name}"
            return Verdict(Severity.WARNING, reason)
        # Only a package shows which dependencies its recipe's own have added.
        if built.package.origin is not Origin.CONDA:
            return None
        reason = f"it installs without a GPU driver, as {feature.device_package} is not required"
        return Verdict(Severity.NOTE if toolkit else Severity.WARNING, reason)

    if member.reach is Reach.FOUND and member.binary in built.loads:
        return None
    if built.package.has_metadata and member.binary and built.is_supplied(member.binary):
        owner = built.site.owner(member.binary, built.loader)
        if owner and owner.has_metadata:
            return None
    if required is None:
        reason = f"it will not load where {feature.title} is not installed"
        return Verdict(Severity.WARNING, reason) if is_known_core else None
    if not toolkit or ((optional or is_known_core) and not _suppliers(built, toolkit, feature)):
        reason = optional or f"no run dependency brings {feature.title}"
        return Verdict(Severity.ERROR, f"it will not load by default: {reason}")
    return None


def _plugins_asked(built: Built, knowledge: Knowledge) -> Flag | None:
    """Projects that share a known one's build system ask for plugins by the same option."""
    keys = {project.plugins.plugin_list for project in knowledge.projects.all if project.plugins}

    def settings(build: Build) -> Iterator[Setting]:
        for flag, when in last_words(build, lambda flag: flag.key in keys):
            yield from switched(flag, when)

    asked = request(built, settings, on=True)
    return asked.flag if asked and asked.certain else None


def _suppliers(built: Built, toolkit: list[str], feature: Feature) -> list[str]:
    """Those that surely install libraries. A conda recipe may ignore what others export."""
    names = [n for n in toolkit if n not in feature.metapackages and not n.startswith("compiler:")]
    if built.package.has_metadata or not built.is_for_conda:
        return names
    return [name for name in names if name in (declared(built, Role.RUN) or ())]
