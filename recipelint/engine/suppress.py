"""Drops what comments and settings ask not to hear of, and reports comments that do nothing."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from recipelint.checks import Group, comments, contents, link, logs, releases, source
from recipelint.engine.context import Context, Options, failures_into
from recipelint.engine.inputs import Input
from recipelint.engine.recipes import STATIC_GROUPS
from recipelint.engine.settings import matches
from recipelint.model.findings import NOT_READ, Finding, Report, Undecided
from recipelint.model.suppressions import MARKER, Suppression, SuppressionUse

Outcome = TypeVar("Outcome", Finding, Undecided)


def _is_wanted(rule: str, path: str, options: Options) -> bool:
    # What was not read bears on every rule, so selecting some rules does not hide it.
    is_selected = not options.select or rule in options.select or rule == NOT_READ
    if not is_selected or rule in options.ignore or matches(path, options.exclude):
        return False
    return not any(rule in rules and matches(path, (glob,)) for glob, rules in options.path_ignores)


def apply_suppressions(report: Report, recipes: Collection[Input], context: Context) -> Report:
    if any(MARKER in text for text in report.sources.values()):
        report = _Comments(report, context).applied(recipes)

    def wanted(outcomes: list[Outcome]) -> list[Outcome]:
        return [o for o in outcomes if _is_wanted(o.rule, o.at.path, context.options)]

    return replace(report, findings=wanted(report.findings), undecided=wanted(report.undecided))


class _Comments:
    def __init__(self, report: Report, context: Context) -> None:
        from recipelint.readers.comments import read_suppressions

        self._report, self._context = report, context
        self._by_path: dict[str, list[Suppression]] = {}
        for path, text in report.sources.items():
            with failures_into(report, path):
                self._by_path[path] = list(read_suppressions(path, text))
        self._used: set[tuple[Suppression, str]] = set()

    def applied(self, recipes: Collection[Input]) -> Report:
        report = self._report
        kept = replace(
            report,
            findings=[finding for finding in report.findings if not self._silences(finding)],
            undecided=[item for item in report.undecided if not self._silences(item)],
        )
        kept.summary["suppressed"] += len(report.findings) - len(kept.findings)
        for use in self._uses(recipes):
            found = self._context.check(comments.CHECKS, use, report.sources).findings
            kept.findings += [finding for finding in found if not self._silences(finding)]
        return kept

    def _silences(self, outcome: Finding | Undecided) -> bool:
        covering = [
            comment
            for comment in self._by_path.get(outcome.at.path, ())
            if outcome.rule in comment.rules and outcome.at.line in comment.covers
        ]
        self._used.update((comment, outcome.rule) for comment in covering)
        return bool(covering)

    def _uses(self, recipes: Collection[Input]) -> Iterator[SuppressionUse]:
        """Only in the recipes that were linted: a parent's comment may serve the parent alone."""
        folders = {os.path.dirname(recipe.path) for recipe in recipes}
        blocked: dict[str | None, set[str]] = defaultdict(set)
        for item in self._report.undecided:
            blocked[_nearest(item.at.path, folders)].add(item.rule)
        for path, written in self._by_path.items():
            if not written or (folder := _nearest(path, folders)) is None:
                continue
            static, with_evidence = self._rules_run()
            for comment in written:
                idle = [
                    rule
                    for rule in comment.rules
                    if (comment, rule) not in self._used
                    and rule not in blocked[folder]
                    and _is_wanted(rule, path, self._context.options)
                ]
                yield SuppressionUse(
                    comment,
                    tuple(rule for rule in idle if rule in static),
                    tuple(rule for rule in idle if rule in with_evidence),
                )

    def _rules_run(self) -> tuple[set[str], set[str]]:
        options = self._context.options
        if options.variant or options.spec:
            return set(), set()
        evidence: dict[Group[Any], object] = {
            link.CHECKS: options.built,
            contents.CHECKS: options.built,
            releases.CHECKS: options.previous,
            logs.CHECKS: options.logs,
            source.CHECKS: options.source,
        }
        static = _rule_ids(*STATIC_GROUPS) | {NOT_READ}
        given = _rule_ids(*(group for group, value in evidence.items() if value))
        return static - _rule_ids(*evidence), given


def _rule_ids(*groups: Group[Any]) -> set[str]:
    return {rule_id for group in groups for rule_id in group.ids}


def _nearest(path: str, folders: Collection[str]) -> str | None:
    while path != (path := os.path.dirname(path)):
        if path in folders:
            return path
    return None
