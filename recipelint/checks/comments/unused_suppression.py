from collections.abc import Iterator

from recipelint.checks.comments import rule
from recipelint.knowledge import Knowledge
from recipelint.model.edits import DropLine, safe
from recipelint.model.findings import Finding, Severity
from recipelint.model.suppressions import SuppressionUse


@rule("unused-suppression", Severity.WARNING)
def unused_suppression(use: SuppressionUse, knowledge: Knowledge) -> Iterator[Finding]:
    """A comment that has outlived its finding would hide the next one."""
    is_idle = use.unused == use.comment.rules
    for name in use.unused:
        mend = safe(DropLine(whole)) if (whole := use.comment.whole) and is_idle else None
        yield Finding(f"ignore[{name}] silences nothing", use.comment.at, "Remove it", mend=mend)
    for name in use.unused_here:
        yield Finding(
            f"ignore[{name}] silences nothing in this build",
            use.comment.at,
            fix="Remove it, unless another variant's build needs it",
            severity=Severity.NOTE,
        )
