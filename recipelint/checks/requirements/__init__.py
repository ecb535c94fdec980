"""Checks on what a conda script uses, against the requirements that it runs among."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.setups import Setup

CHECKS: "Group[Setup]" = Group(__name__)
rule = CHECKS.rule
