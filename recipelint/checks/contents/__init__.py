"""Checks on what must not be in a package, whether or not it has compiled code."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.loader.built import Built

CHECKS: "Group[Built]" = Group(__name__)
rule = CHECKS.rule
