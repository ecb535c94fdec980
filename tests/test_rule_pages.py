"""Rules, their pages, their samples and the index agree."""

import re
from collections import defaultdict

import pytest

from recipelint.checks import rules_in
from recipelint.engine.recipes import NOT_READ
from recipelint.knowledge.pages import read_page
from scripts import rule_index
from tests.helpers import ROOT
from tests.test_samples import CASES

GROUPS = {path.parent.name for path in ROOT.glob("recipelint/checks/*/__init__.py")}
PAGES = {path.stem: read_page(path) for path in sorted(ROOT.glob("rules/*.md"))}
LEVELS = defaultdict(set, {NOT_READ: {"undecided"}})
for group in GROUPS:
    for rule in rules_in(group):
        LEVELS[rule.id].add(rule.severity.value)


def test_every_rule_has_a_page_and_every_page_a_rule():
    assert sorted(LEVELS) == sorted(PAGES)


def test_every_rule_has_a_faulty_sample():
    sampled = {finding.split()[0] for case in CASES.values() for finding in case["expect"]}
    assert sorted(LEVELS.keys() - {NOT_READ}) == sorted(sampled)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_the_common_form(name):
    page = PAGES[name]
    prose = re.sub(r"(?ms)^```.*?^```", "", page.text)
    assert re.fullmatch(r"[a-z]+(-[a-z]+)*", name)
    assert page.text.startswith(f"# {name}\n\n**")
    assert re.findall(r"(?m)^## (.*)", prose)[:3] == ["Why", "Example", "Fix"]
    assert page.level in LEVELS.get(name, ())
    assert page.summary.endswith(".")


def test_the_index_is_current():
    assert set(rule_index.SECTIONS) == GROUPS
    written = rule_index.INDEX.read_text(encoding="utf-8")
    assert written == rule_index.index(), "run `python scripts/rule_index.py`"
