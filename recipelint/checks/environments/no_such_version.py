from collections.abc import Iterator

from recipelint.checks.environments import rule
from recipelint.checks.spack._absent import version_fault
from recipelint.knowledge import Knowledge
from recipelint.model.environments import AskedPackage
from recipelint.model.findings import Finding, Severity
from recipelint.model.versions import in_range


@rule("no-such-version", Severity.ERROR)
def no_such_version(package: AskedPackage, knowledge: Knowledge) -> Iterator[Finding]:
    """`@=1.2` asks for a version that the recipe need not have, and an external may have any."""
    node = package.node
    if any(not own or in_range(own, node.versions or ":") for own in package.own_versions):
        return
    is_listed = package.asked.is_root and not (node.sigil or node.versions.startswith("="))
    if is_listed and (fault := version_fault(package.recipes, node.name, node.versions)):
        message, fix = fault
        yield Finding(message, package.place_of(node.versions), fix, severity=Severity.WARNING)
