from collections.abc import Iterator

from recipelint.checks.environments import rule
from recipelint.checks.spack._absent import variant_faults
from recipelint.knowledge import Knowledge
from recipelint.model.environments import AskedPackage
from recipelint.model.findings import Finding, Severity


@rule("no-such-variant", Severity.ERROR)
def no_such_variant(package: AskedPackage, knowledge: Knowledge) -> Iterator[Finding]:
    """`++name` is handed to whichever packages have that variant."""
    if not any(sign in package.asked.text for sign in ("++", "~~", "==")):
        for word, message, fix in variant_faults(package.recipes, package.node, knowledge):
            severity = None if package.asked.is_root else Severity.WARNING
            yield Finding(message, package.place_of(word), fix, severity=severity)
