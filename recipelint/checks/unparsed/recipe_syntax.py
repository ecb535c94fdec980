from collections.abc import Iterator

from recipelint.checks.unparsed import rule
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Malformed


@rule("recipe-syntax", Severity.ERROR)
def recipe_syntax(error: Malformed, knowledge: Knowledge) -> Iterator[Finding]:
    yield Finding(error.reason, error.at, "Correct this line; the builder stops here too")
