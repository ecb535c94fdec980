"""rules/ecosystems/platforms.toml: what cannot work on a system."""

import re
from typing import NamedTuple

from recipelint.knowledge.tables import Table


class Lack(NamedTuple):
    """The keys are described in the data file."""

    systems: tuple[str, ...]
    words: re.Pattern[str] | None
    command: re.Pattern[str] | None
    unless: str
    reason: str
    fix: str


def load_lacks(table: Table) -> tuple[Lack, ...]:
    return tuple(
        Lack(
            each.texts("systems"),
            each.pattern("words") if "words" in each else None,
            each.pattern("command") if "command" in each else None,
            each.text("unless", ""),
            each.text("reason"),
            each.text("fix", ""),
        )
        for each in (lack.allow(*Lack._fields) for lack in table.tables("lacks"))
    )
