"""Lints each edit's result before it counts, with every rule and in every variant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, field, structs

from recipelint.engine.changes import affected_by
from recipelint.engine.context import Context, failures_into
from recipelint.engine.inputs import Input
from recipelint.engine.parallel import map_in_order
from recipelint.engine.recipes import costs_of, lint_recipe
from recipelint.engine.settle import settled
from recipelint.engine.shelf import read_recipe
from recipelint.model.edits import Edit, edited
from recipelint.model.findings import Finding, Report
from recipelint.readers.files import EditedFiles

#: Each edit that is dropped has cost a lint of its own.
MOST_DROPPED = 20


class _Said(NamedTuple):
    rule: str
    path: str
    message: str
    #: Each conda variant counts on its own, so that a fault cannot move from one to another.
    variant: str = ""


class _Result(Struct, frozen=True):
    said: Counter[_Said]
    files: frozenset[str]


class Verdicts(Struct):
    accepted: list[Finding] = field(default_factory=list)
    #: Why each other finding's edits were dropped.
    dropped: dict[Finding, str] = field(default_factory=dict)


def contents_after(findings: Iterable[Finding], context: Context) -> dict[str, bytes]:
    by_path: dict[str, set[Edit]] = defaultdict(set)
    for edit in (edit for finding in findings for edit in finding.edits):
        by_path[edit.path].add(edit)
    return {path: edited(context.files.read(path) or b"", each) for path, each in by_path.items()}


def try_out(findings: Sequence[Finding], recipes: Sequence[Input], context: Context) -> Verdicts:
    """A finding whose edits collide with accepted ones is in neither list, and waits its turn."""
    return _Trials(findings, recipes, context).run()


class _Trials:
    """Each round lints one step further for all files at once, so that they share the reading."""

    def __init__(
        self, findings: Sequence[Finding], recipes: Sequence[Input], context: Context
    ) -> None:
        options = structs.replace(context.options, select=(), variant=None, spec=None)
        self._context = structs.replace(context, options=options, logs=(), bases=())
        self._verdicts = Verdicts()
        self._waiting: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            self._waiting[finding.edits[0].path].append(finding)
        self._drops: Counter[str] = Counter()
        self._one_by_one: set[str] = set()
        self._taken: dict[str, list[Finding]] = defaultdict(list)
        near = affected_by(self._waiting, context.files)
        near |= {found._replace(spec="") for found in recipes if found.path in self._waiting}
        self._results = self._lint(sorted(near), {})
        # A script that recipes share belongs to none of them.
        if self._waiting.keys() - {path for each in self._results.values() for path in each.files}:
            self._results |= self._lint(sorted(set(recipes) - near), {})
        self._users: dict[str, set[Input]] = defaultdict(set)
        for found, result in self._results.items():
            for path in result.files & self._waiting.keys():
                self._users[path].add(found)

    def run(self) -> Verdicts:
        while trial := self._next_trial():
            tried = [finding for each in trial.values() for finding in each]
            users = sorted({found for path in trial for found in self._users[path]})
            after = self._lint(
                users, contents_after([*self._verdicts.accepted, *tried], self._context)
            )
            for path, findings in trial.items():
                self._judge(path, findings, {found: after[found] for found in self._users[path]})
        return self._verdicts

    def _next_trial(self) -> dict[str, list[Finding]]:
        """No recipe meets two files on trial, so that a bad result has one file to blame."""
        trial: dict[str, list[Finding]] = {}
        busy: set[Input] = set()
        for path, waiting in self._waiting.items():
            if busy.isdisjoint(self._users[path]) and (fit := _fitting(waiting, self._taken[path])):
                trial[path] = fit[:1] if path in self._one_by_one else fit
                busy |= self._users[path]
        return trial

    def _judge(self, path: str, findings: list[Finding], after: Mapping[Input, _Result]) -> None:
        objection = _objection(findings, [(self._results[found], after[found]) for found in after])
        if objection and len(findings) > 1:
            self._one_by_one.add(path)
            return
        judged = set(findings)
        self._waiting[path] = [each for each in self._waiting[path] if each not in judged]
        if objection:
            self._verdicts.dropped[findings[0]] = objection
            self._drops[path] += 1
            if self._drops[path] == MOST_DROPPED:
                reason = "too many other edits to this file were dropped"
                self._verdicts.dropped |= dict.fromkeys(self._waiting[path], reason)
                self._waiting[path] = []
        else:
            self._verdicts.accepted += findings
            self._taken[path] += findings
            self._results |= after

    def _lint(self, recipes: list[Input], contents: dict[str, bytes]) -> dict[Input, _Result]:
        files = EditedFiles(self._context.files, contents)
        context = structs.replace(self._context, files=files, shared={})
        results = map_in_order(_result_of, recipes, context, "fixes", costs_of(recipes, files))
        return dict(zip(recipes, results, strict=True))


def _fitting(waiting: Sequence[Finding], taken: Sequence[Finding]) -> list[Finding]:
    """Findings with the very same edit have one cause, and do not collide."""
    edits = {edit for finding in taken for edit in finding.edits}
    fit: list[Finding] = []
    for finding in waiting:
        own = [edit for edit in finding.edits if edit not in edits]
        if own and any(edit.collides(other) for edit in own for other in edits):
            continue
        if own or fit:
            fit.append(finding)
            edits.update(own)
    return fit


def _result_of(found: Input, context: Context) -> _Result:
    report, files = Report(), frozenset[str]()
    with failures_into(report, found.path):
        recipe = read_recipe(found, context)
        files = frozenset(recipe.sources)
        report = settled(lint_recipe(found.kind, recipe, context), [found], context)
    said = Counter(_Said("", error.path, error.message) for error in report.errors)
    said.update(_Said(item.rule, item.at.path, item.reason) for item in report.undecided)
    for finding in report.findings:
        variants = report.variants_read.get(finding.at.path, frozenset()) & {*finding.variants}
        said.update(_said(finding, variant) for variant in ("", *variants))
    return _Result(said, files)


def _said(finding: Finding, variant: str = "") -> _Said:
    return _Said(finding.rule, finding.at.path, finding.message, variant)


def _objection(findings: Sequence[Finding], results: Sequence[tuple[_Result, _Result]]) -> str:
    gone: Counter[_Said] = Counter()
    for before, after in results:
        if new := min(after.said - before.said, default=None):
            if not new.rule:
                return f"{new.path} could no longer be read: {new.message}"
            return f"it would bring a new {new.rule}: {new.message}"
        gone |= before.said - after.said
    return "it would not cure the fault" if Counter(map(_said, findings)) - gone else ""
