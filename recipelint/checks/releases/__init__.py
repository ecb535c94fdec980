"""Checks on a package against its last release."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.loader.releases import Release

CHECKS: "Group[Release]" = Group(__name__)
rule = CHECKS.rule
