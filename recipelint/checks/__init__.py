"""Pure functions from the model to findings.

Each folder here is a *group* whose checks all take the same kind of subject. A check is found by
its `@rule` decorator; several may report under one rule id.
"""

import importlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity, Undecided

Outcome = Finding | Undecided
Check = Callable[[Any, Knowledge], Iterable[Outcome]]
C = TypeVar("C", bound=Check)


class Rule(NamedTuple):
    id: str
    severity: Severity
    check: Check


_by_module: dict[str, list[Rule]] = defaultdict(list)


def rule(rule_id: str, severity: Severity) -> Callable[[C], C]:
    def register(check: C) -> C:
        _by_module[check.__module__].append(Rule(rule_id, severity, check))
        return check

    return register


@cache
def rules_in(group: str) -> tuple[Rule, ...]:
    """A group is imported on first use, so that a run pays only for its kinds of input."""
    names = sorted(os.listdir(os.path.join(os.path.dirname(__file__), group)))
    modules = [f"{__name__}.{group}.{n[:-3]}" for n in names if n.endswith(".py") and n[0] != "_"]
    for module in modules:
        importlib.import_module(module)
    return tuple(found for module in modules for found in _by_module[module])


def run_group(group: str, subject: object, knowledge: Knowledge) -> Iterator[Outcome]:
    for found in rules_in(group):
        for outcome in found.check(subject, knowledge):
            if isinstance(outcome, Finding):
                yield replace(outcome, rule=found.id, severity=outcome.severity or found.severity)
            else:
                yield replace(outcome, rule=found.id)
