"""The formats, on reports made by hand."""

import io
import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recipelint import Failure, Finding, Place, Related, Report, Severity, Undecided
from recipelint.cli.terminal import Terminal
from recipelint.engine.merge import merge
from recipelint.model.text import hole, symbol
from recipelint.reports.github import render_github
from recipelint.reports.json import render_json
from recipelint.reports.lines import plain
from recipelint.reports.markdown import render_summary
from recipelint.reports.sarif import render_sarif
from recipelint.reports.text import report_lines

SCRIPT = "./configure \\\n\t--with-cuda \\\n\t--enable-shared\n"
FINDING = Finding(
    "lib/libbeam.so needs the driver",
    Place("build.sh", 2, 2, 11),
    fix="Make it a plugin",
    related=(Related("NEEDED: libcuda.so.1", Place("lib/libcore.so")),),
    variants=("linux_64_cuda",),
    chain=("lib/libbeam.so", "lib/libcore.so", "libcuda.so.1"),
    severity=Severity.ERROR,
    rule="not-read",
)
AWKWARD = "[bold red]x[/] \x1b[2J\r\n::error::no ##[error]no ``` <img src=x> [a](b) 100% \u202e"


def report_of(*findings, script=SCRIPT, **rest):
    summary = Counter(recipes=1, variants=2, elf_files=3)
    return merge(Report(list(findings), summary=summary, sources={"build.sh": script}, **rest))


def awkward_report(text=AWKWARD):
    related = (Related(text, Place(text)),)
    finding = replace(
        FINDING, message=text, fix=text, variants=(text,), chain=(text, text), related=related
    )
    rest = {"undecided": [Undecided(text, Place(text, 1), "r")], "errors": [Failure(text, text)]}
    return report_of(finding, replace(finding, at=Place(text, 1)), script=f"a\n {text}", **rest)


def text_of(report, with_notes=False, width=None):
    return plain(report_lines(report, with_notes, with_notes, width))


def test_text_shows_the_line_the_chain_the_fix_and_what_was_read():
    undecided = [Undecided("give --prefix", Place("build.sh", 3), "underlinked")]
    assert text_of(report_of(FINDING, undecided=undecided)) == (
        "error[not-read]: lib/libbeam.so needs the driver\n"
        "  --> build.sh:2:2\n"
        " 1 | ./configure \\\n"
        " 2 |     --with-cuda \\\n"
        "   |     ^^^^^^^^^^^\n"
        " 3 |     --enable-shared\n"
        "   = lib/libcore.so: NEEDED: libcuda.so.1\n"
        "   = loads: lib/libbeam.so\n"
        "            └─ lib/libcore.so\n"
        "               └─ libcuda.so.1\n"
        "   = in: linux_64_cuda\n"
        "   = fix: Make it a plugin\n"
        "\n"
        "undecided[underlinked]: build.sh:3: give --prefix\n"
        "\n"
        "1 error. Read 1 recipe, 2 variants, 3 ELF files; 1 check undecided.\n"
    )


def test_notes_are_counted_and_listed_on_request():
    report = report_of(replace(FINDING, severity=Severity.NOTE))
    assert text_of(report).startswith("1 note (listed by --show-notes). Read")
    assert text_of(report, with_notes=True).startswith("note[not-read]")
    assert json.loads(render_json(report, False))["findings"] == []
    assert json.loads(render_json(report, False))["counts"]["note"] == 1


def test_marks_stand_under_wide_characters_and_in_long_lines():
    finding = replace(FINDING, at=Place("build.sh", 1, 4, 2))
    assert " 1 | 日本 -x\n   |      ^^\n" in text_of(report_of(finding, script="日本 -x"))
    finding = replace(FINDING, at=Place("build.sh", 1, 5001, 2))
    shown, marks = text_of(report_of(finding, script=f"{'a' * 5000}-x{'b' * 5000}")).split("\n")[
        2:4
    ]
    assert len(shown) < 200 and shown.index("-x") == marks.index("^^")


def test_prose_is_wrapped_for_a_terminal():
    report = report_of(replace(FINDING, message="word " * 40, fix="word " * 40))
    assert max(map(len, text_of(report, width=60).splitlines())) <= 60
    assert text_of(report, width=60).count("word") == 80


def test_symbols_and_holes_are_shown_as_their_labels():
    finding = replace(FINDING, message=f"--with-x={symbol('$PREFIX')}/{hole('$(a=b)')}")
    assert report_of(finding).findings[0].message == "--with-x=$PREFIX/$(a=b)"


@pytest.mark.parametrize(
    ("environment", "has_colour"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_colour_changes_no_text(monkeypatch, environment, has_colour):
    for name, value in {"TERM": "xterm", **environment}.items():
        monkeypatch.setenv(name, value)
    out = io.StringIO()
    Terminal(out).show(report_lines(awkward_report(), True, True))
    assert ("\x1b[" in out.getvalue()) == has_colour
    assert re.sub(r"\x1b\[[\d;]*m", "", out.getvalue()) == text_of(awkward_report())
    assert "[bold red]x[/] \\x1b[2J" in out.getvalue()


def test_a_terminal_without_unicode():
    out = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    Terminal(out).show(report_lines(report_of(replace(FINDING, fix="café")), False, False))
    assert b"`- lib/libcore.so" in out.buffer.getvalue()
    assert b"caf\\xe9" in out.buffer.getvalue()


@given(st.text(st.characters() | st.sampled_from("\ud800\ue000\ue001\ue002\ue10a\n\r\x1b`#[:")))
def test_no_text_of_a_recipe_is_acted_on(text):
    report = awkward_report(text + AWKWARD)
    assert all(line.isprintable() for line in text_of(report, True, 50).split("\n"))
    assert [name for name, _ in runner_commands(render_github(report, True, True))] == ["error"] * 4
    for document in (render_json(report, True), render_sarif(report, True)):
        assert "##[" not in document and json.loads(document)
    blocks = MarkdownIt().parse(render_summary(report, None, b"", True))
    assert {block.tag for block in blocks} == {"h2", "h3", "p", "code", ""}
    assert not any("img" in block.content for block in blocks if block.type != "fence")


def runner_commands(log):
    """What GitHub's runner would act on."""
    commands, stopped = [], None
    for line in re.split(r"\r\n?|\n", log):
        if stopped:
            stopped = None if line == f"::{stopped}::" else stopped
        elif line.startswith("::stop-commands::"):
            stopped = line.removeprefix("::stop-commands::")
        elif "##[" in line:
            commands.append(("old style", line))
        elif found := re.match(r"\s*::(\w+)(.*)", line):
            commands.append(found.groups())
    assert stopped is None
    return commands


def test_plain_text_in_a_github_job_is_not_acted_on(monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    out = io.StringIO()
    Terminal(out).show(report_lines(awkward_report(), True, True))
    assert runner_commands(out.getvalue()) == []


def test_an_annotation():
    finding = Finding("100%", Place("a,b:c.sh", 2, 3, 4), fix="Do so", rule="r")
    assert runner_commands(render_github(report_of(finding), False, False)) == [
        (
            "warning",
            " file=a%2Cb%3Ac.sh,line=2,col=3,endColumn=6,title=recipelint r::100%25%0AFix: Do so",
        )
    ]


def test_githubs_limits_are_kept_and_the_log_still_has_everything():
    findings = [
        replace(FINDING, message=f"{level} {n} " + "é" * 9000, fix="x" * 9000, severity=level)
        for level in Severity
        for n in range(100)
    ]
    log = render_github(report_of(*findings), True, False)
    commands = runner_commands(log)
    assert Counter(name for name, _ in commands) == {"error": 10, "warning": 10, "notice": 10}
    assert all(len(rest.partition("::")[2].replace("%0A", "\n")) <= 4096 for _, rest in commands)
    assert log.count("[not-read]: ") == 300
    summary = render_summary(report_of(*findings), None, b"", True)
    assert len(summary.encode()) < 2**20 and "Cut here" in summary


def test_sarif_fingerprints_survive_moved_lines_and_tell_twins_apart():
    def fingerprints(*lines):
        report = report_of(*(replace(FINDING, at=Place("a b.sh", line)) for line in lines))
        results = json.loads(render_sarif(report, False))["runs"][0]["results"]
        assert (
            results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.sh"
        )
        return [result["partialFingerprints"]["recipelint/v1"] for result in results]

    assert fingerprints(1, 2) == fingerprints(7, 9)
    assert len(set(fingerprints(1, 2))) == 2


def test_sarif_keeps_the_gravest_results_within_its_limit(monkeypatch):
    monkeypatch.setattr("recipelint.reports.sarif.MAX_RESULTS", 1)
    milder = replace(FINDING, at=Place("a.sh", 1), severity=Severity.WARNING)
    (run,) = json.loads(render_sarif(report_of(milder, FINDING), False))["runs"]
    assert [result["level"] for result in run["results"]] == ["error"]
    assert "Cut to 1 results" in json.dumps(run["invocations"])
