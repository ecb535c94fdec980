"""Checks on a conda recipe: all of its variants, with what each script did."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.conda import CondaRecipe

CHECKS: "Group[CondaRecipe]" = Group(__name__)
rule = CHECKS.rule
