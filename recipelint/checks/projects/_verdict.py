"""What the checks on project data say when an unread part of the recipe decides the matter."""

from recipelint.model.conditions import Condition
from recipelint.model.findings import Undecided
from recipelint.model.flags import Flag


def depends_on_unread(flag: Flag, question: str, when: Condition) -> Undecided:
    unread = sorted(axis.name for axis in when.axes if axis.is_opaque)
    detail = f"whether {unread[0]}" if unread else "more conditions than can be tried"
    return Undecided(
        f"{question} depends on {detail}; a build log given with --log may settle it", flag.at
    )
