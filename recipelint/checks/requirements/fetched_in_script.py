from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.setups import Setup


@rule("fetched-in-script", Severity.WARNING)
def fetched_in_script(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """conda-forge wants every source to have a checksum, and every tool to be a requirement."""
    tools = knowledge.build_tools
    for each in setup.invocations if setup.has_conventions else ():
        if each.program in tools.package_managers and "install" in each.operands[:-1]:
            message = f"{each.program} installs packages that the recipe does not require"
            yield Finding(message, each.at, "List them under requirements", variants=setup.variants)
        elif tools.downloads(each.program, each.line):
            message = f"{each.program} downloads files that are not among the recipe's sources"
            fix = "Add them under source, with a checksum"
            yield Finding(message, each.at, fix, variants=setup.variants)
