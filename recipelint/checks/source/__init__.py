"""Checks of a build against its upstream source."""

from typing import TYPE_CHECKING

from recipelint.checks import Group

if TYPE_CHECKING:
    from recipelint.model.source import SourcedBuild

CHECKS: "Group[SourcedBuild]" = Group(__name__)
rule = CHECKS.rule
