from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.findings import Finding, Severity
from recipelint.model.setups import Setup


@rule("retired-package", Severity.WARNING)
def retired_package(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    for dependency in setup.installed.values() if setup.has_conventions else ():
        if dependency.function == "cdt":
            successor = knowledge.conventions.cdt_successor(dependency.name)
            message = f"cdt('{dependency.name}') is retired, and exists only for CentOS 7"
            role = Role.HOST
        else:
            successor = knowledge.conventions.successor(dependency.name)
            message = f"{dependency.name} is retired on conda-forge"
            role = dependency.role
        if successor:
            fix = f"Put {setup.spell(successor)} in requirements/{role} in its place"
            # A CDT with no headers was only ever there for others to link against.
            is_idle = dependency.function == "cdt" and not dependency.name.endswith("-devel")
            severity = Severity.NOTE if is_idle else None
            yield Finding(message, dependency.at, fix, variants=setup.variants, severity=severity)
