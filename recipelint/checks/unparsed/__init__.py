"""Checks on a recipe that its builder could not read."""

from recipelint.checks import Group
from recipelint.model.places import Malformed

CHECKS: Group[Malformed] = Group(__name__)
rule = CHECKS.rule
