"""What the built files or a log say of one switch."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from recipelint.model.places import Place


class SwitchStatus(StrEnum):
    """Where several sources speak of one switch, a later member outranks an earlier one."""

    UNVERIFIED = "unverified"
    CONFIRMED = "confirmed"
    CONTRADICTED = "contradicted"


class SwitchVerdict(NamedTuple):
    package: str
    #: As the `flags` command prints it.
    flag: str
    status: SwitchStatus
    reason: str
    at: Place
    variant: str = ""
    #: Whether it is unverified only for want of some input, which the reason then names.
    is_undecided: bool = False
    rule: str = ""


def strongest(verdicts: Iterable[SwitchVerdict]) -> list[SwitchVerdict]:
    """One verdict for each switch of each package, in the order of the recipe."""
    ranks = list(SwitchStatus)
    best: dict[tuple[str, str, str], SwitchVerdict] = {}
    for verdict in verdicts:
        key = (verdict.package, verdict.variant, verdict.flag)
        if key not in best or ranks.index(verdict.status) > ranks.index(best[key].status):
            best[key] = verdict
    return sorted(best.values(), key=lambda v: (v.package, v.variant, v.at.path, v.at.line or 0))
