"""Checks on a Spack recipe."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.spack import SpackRecipe

CHECKS: "Group[SpackRecipe]" = Group(__name__)
rule = CHECKS.rule
