"""Pure functions from the model to findings.

Each folder here is a `Group`, whose checks all take one type of subject. A rule is the file named
for its id, and is imported only if it is selected. Files that start with `_` are helpers.
"""

import importlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.switches import SwitchVerdict

S = TypeVar("S")
Outcome = Finding | Undecided | SwitchVerdict
Check = Callable[[S, Knowledge], Iterable[Outcome]]


class Selection(Struct, frozen=True):
    """The rules that a run is to check. An empty `select` stands for all."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    def __contains__(self, rule_id: str) -> bool:
        return (not self.select or rule_id in self.select) and rule_id not in self.ignore


EVERY_RULE = Selection()


class Rule(Struct, Generic[S], frozen=True):
    id: str
    severity: Severity
    supersedes: tuple[str, ...]
    check: Check[S]


class Group(Generic[S]):
    def __init__(self, package: str) -> None:
        self._package = package
        self._declared: dict[str, list[Rule[S]]] = defaultdict(list)
        self._selected: dict[Selection, list[Rule[S]]] = {}

    def rule(
        self, rule_id: str, severity: Severity, supersedes: Sequence[str] = ()
    ) -> Callable[[Check[S]], Check[S]]:
        """Declare a check. Its findings replace those of the `supersedes` rules at their place."""

        def declare(check: Check[S]) -> Check[S]:
            self._declared[rule_id].append(Rule(rule_id, severity, tuple(supersedes), check))
            return check

        return declare

    @cached_property
    def ids(self) -> list[str]:
        folder = os.path.join(os.path.dirname(__file__), self._package.rpartition(".")[2])
        names = sorted(n for n in os.listdir(folder) if n.endswith(".py") and n[0] not in "_.")
        return [name.removesuffix(".py").replace("_", "-") for name in names]

    def rules(self, selection: Selection = EVERY_RULE) -> list[Rule[S]]:
        if selection not in self._selected:
            ids = [rule_id for rule_id in self.ids if rule_id in selection]
            for rule_id in ids:
                importlib.import_module(f"{self._package}.{rule_id.replace('-', '_')}")
            self._selected[selection] = [rule for each in ids for rule in self._declared[each]]
        return self._selected[selection]

    def run(
        self, subject: S, knowledge: Knowledge, selection: Selection = EVERY_RULE
    ) -> Iterator[Outcome]:
        for rule in self.rules(selection):
            for outcome in rule.check(subject, knowledge):
                if isinstance(outcome, Finding):
                    yield replace(
                        outcome,
                        rule=rule.id,
                        severity=outcome.severity or rule.severity,
                        supersedes=rule.supersedes,
                    )
                elif isinstance(outcome, SwitchVerdict):
                    yield outcome._replace(rule=rule.id)
                else:
                    yield replace(outcome, rule=rule.id)
