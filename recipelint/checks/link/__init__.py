"""Checks on a built package: its files, what they load, and what it was built from."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.loader.built import Built

CHECKS: "Group[Built]" = Group(__name__)
rule = CHECKS.rule
