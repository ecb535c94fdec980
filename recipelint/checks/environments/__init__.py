"""Checks on the packages that a Spack environment names, against their recipes."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.environments import AskedPackage

CHECKS: "Group[AskedPackage]" = Group(__name__)
rule = CHECKS.rule
