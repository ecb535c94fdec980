"""Checks on a build log, with the builds that it may be the log of."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.logs import LoggedBuild

CHECKS: "Group[LoggedBuild]" = Group(__name__)
rule = CHECKS.rule
