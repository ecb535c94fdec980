"""Checks on suppression comments."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.suppressions import SuppressionUse

CHECKS: "Group[SuppressionUse]" = Group(__name__)
rule = CHECKS.rule
