"""Checks on the flags of a build, from either ecosystem."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.builds import Build

CHECKS: "Group[Build]" = Group(__name__)
rule = CHECKS.rule
