"""Checks of a build against what is known of its project's versions."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.builds import Build

CHECKS: "Group[Build]" = Group(__name__)
rule = CHECKS.rule
