from collections.abc import Iterator

from recipelint.checks.comments import rule
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import did_you_mean
from recipelint.model.suppressions import SuppressionUse


@rule("bad-suppression", Severity.WARNING)
def bad_suppression(use: SuppressionUse, knowledge: Knowledge) -> Iterator[Finding]:
    """A comment that names no rule silences nothing, and one read as a selector does harm."""
    comment = use.comment
    if not comment.rules:
        yield Finding(
            "this recipelint comment names no rule to ignore",
            comment.at,
            fix="Write it as `# recipelint: ignore[rule-id] reason`",
        )
    if comment.is_selector:
        yield Finding(
            f"conda-build reads [{', '.join(comment.rules)}] as this line's selector",
            comment.at,
            fix="Move the comment to a line of its own, above this one",
            severity=Severity.ERROR,
        )
    for name in comment.rules:
        if name not in knowledge.pages:
            yield Finding(
                f"there is no rule {name}{did_you_mean(name, knowledge.pages)}",
                comment.at,
                fix="Use the id that the finding shows; `recipelint explain` lists them all",
            )
