from collections.abc import Iterator

from recipelint.checks.environments import rule
from recipelint.checks.spack._absent import package_meant
from recipelint.knowledge import Knowledge
from recipelint.model.answers import Answer
from recipelint.model.environments import AskedPackage
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import suggesting


@rule("no-such-package", Severity.ERROR)
def no_such_package(package: AskedPackage, knowledge: Knowledge) -> Iterator[Finding]:
    """A setting for a package that does not exist does nothing, and stops nothing."""
    name = package.node.name.rpartition(".")[2]
    if name in knowledge.spack_conventions.virtuals or name in knowledge.spack.compilers:
        return
    if name not in package.asked.text:
        return  # a constraint on a package that is named, and reported, elsewhere
    if package.recipes.has_package(name) is Answer.NO:
        meant, at = package_meant(package.recipes, name, knowledge), package.place_of(name)
        yield Finding(
            f"there is no package {name}{suggesting(meant)}",
            at,
            f"Write {meant}" if meant else "Correct the name, or add its repository to repos",
            severity=None if package.asked.is_root else Severity.WARNING,
        )
