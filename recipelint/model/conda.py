"""What the checks on a conda recipe judge, beyond its builds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from recipelint.model.builds import Build, Recipe
from recipelint.model.places import Place
from recipelint.model.shell import Contents, Trace


class Selector(NamedTuple):
    """A `# [...]` comment, the test of an `{% if %}`, or an `if` or `skip` in recipe.yaml."""

    text: str
    at: Place
    #: Whether it is a comment, which conda-build reads as Python.
    is_comment: bool
    #: Why the builder would reject it.
    error: str = ""


class Run(NamedTuple):
    """Variants that a script cannot tell apart share its trace."""

    build: Build
    trace: Trace


@dataclass(frozen=True)
class CondaRecipe(Recipe):
    runs: tuple[Run, ...]
    selectors: tuple[Selector, ...]
    #: The values of each key over all variants, Windows and skipped ones included.
    values: Mapping[str, frozenset[str]]
    #: Whether those are the variants that get built, so that "no variant has it" can be said.
    variants_known: bool
    #: Variables that the recipe passes to some script, in any variant.
    script_variables: frozenset[str]
    #: The shell scripts in its folder, with those for tests and activation that no build runs.
    folder_scripts: tuple[Contents, ...]

    @cached_property
    def traces(self) -> dict[Trace, tuple[str, ...]]:
        """Each distinct trace, with the variants that gave it."""
        found: dict[Trace, dict[str, None]] = {}
        for build, trace in self.runs:
            found.setdefault(trace, {})[build.variant] = None
        return {trace: tuple(variants) for trace, variants in found.items()}

    @cached_property
    def scripts(self) -> tuple[Contents, ...]:
        return tuple(dict.fromkeys(script for trace in self.traces for script in trace.scripts))

    @cached_property
    def all_scripts(self) -> tuple[Contents, ...]:
        return tuple(dict.fromkeys((*self.scripts, *self.folder_scripts)))

    def variants_running(self, script: Contents) -> tuple[str, ...]:
        running = (names for trace, names in self.traces.items() if script in trace.scripts)
        return tuple(name for names in running for name in names)
