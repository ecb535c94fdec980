"""Options that configure or Meson did not know, and variables that CMake never read."""

from collections.abc import Iterator

from recipelint.checks.logs._blame import blame, passing
from recipelint.knowledge import Knowledge
from recipelint.knowledge.options import CommonOptions
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild, Rejected


def blamed(
    logged: LoggedBuild, knowledge: Knowledge, rejected: Rejected, message: str
) -> Iterator[Finding]:
    customary = not rejected.fatal and CommonOptions.load(knowledge).is_customary(rejected.key)
    finding = Finding(
        message,
        rejected.line.at,
        "Correct the option's name or drop it; with --source DIR the nearest real one is named",
        severity=Severity.ERROR if rejected.fatal else Severity.NOTE if customary else None,
    )
    search = passing(lambda flag: flag.key == rejected.key, explain=False)
    calls = [c for build in logged.builds for c in build.calls if c.tool is rejected.tool]
    all_read = bool(calls) and not any(call.unknown_flags for call in calls)
    # What the recipe is not seen to pass may stand in a part of the call that could not be read.
    unread = passing(lambda flag: not customary and flag.could_be(rejected.key), explain=False)
    for found in blame(logged, finding, rejected.line, search, unread):
        # What the recipe does not pass comes from the builder, and is not the recipe's to mend.
        if found.variants or rejected.fatal or not (customary or all_read):
            yield found
