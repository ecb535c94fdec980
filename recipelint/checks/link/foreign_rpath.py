import re
from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, place_of, search_path_of, subject
from recipelint.checks.link._folders import SearchFolder, search_folders
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Paths
from recipelint.loader.built import Built
from recipelint.model.binaries import Format, is_anchored
from recipelint.model.findings import Finding, Severity
from recipelint.model.packages import Origin

_SPACK_PREFIX = re.compile(r"-[a-z2-7]{7,32}(/|$)")


@rule("foreign-rpath", Severity.WARNING)
def foreign_rpath(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """Whoever can write to such a folder on a user's machine decides what is loaded."""
    for folder, binaries in search_folders(built).items():
        is_macho = binaries[0].format is Format.MACHO
        if is_macho and built.site.systems.macos.owns(folder.spelt):
            continue
        if not folder.is_stubs and (found := _fault(built, folder, knowledge.libraries.paths)):
            what, severity = found
            finding = Finding(
                f"{subject(binaries)} searches {folder.spelt or 'an empty entry'}, {what}",
                binaries[0].at,
                "Keep only folders of the prefix and its dependencies, best relative to "
                + ("@loader_path" if is_macho else "$ORIGIN"),
                tuple(map(search_path_of, binaries)),
                severity=severity,
            )
            yield blamed(built, finding, words=[_written(folder)] if len(folder.spelt) > 1 else [])


def _written(folder: SearchFolder) -> str:
    return rf"""(?i)rpath(?!-link)(\S*[,=:]| +(-Wl,)?)["']?{re.escape(folder.spelt)}(?![\w/])"""


def _fault(built: Built, folder: SearchFolder, paths: Paths) -> tuple[str, Severity] | None:
    layout, package = built.loader.layout, built.package
    if folder.resolved is None:
        return "which depends on the working directory", Severity.WARNING
    if layout.is_given(folder.resolved):
        return None
    is_relative = is_anchored(folder.spelt)
    if not is_relative and paths.build_tree.search(folder.resolved):
        return "which is in the build tree", Severity.WARNING
    # Plain files do not say which prefix they were built for, but no conda recipe can spell it out.
    is_spelt_out = built.is_for_conda and not is_relative and place_of(built, _written(folder))
    if package.origin is Origin.CONDA or is_spelt_out:
        # A path from $ORIGIN that leads nowhere is common in repackaged wheels, and does no harm.
        return "which is outside the prefix", Severity.NOTE if is_relative else Severity.WARNING
    if package.origin is not Origin.SPACK or is_relative or _SPACK_PREFIX.search(folder.spelt):
        return None
    # Spack also adds the folders of externals and compilers, and records only the former.
    externals = (r.external for r in package.requires if r.external)
    if paths.system.search(folder.resolved) or any(map(folder.spelt.startswith, externals)):
        return None
    return "which is in no dependency's prefix", Severity.NOTE
