"""The examples in the README and the docs.

A `console` block is run, in a folder that has the samples, and must print what it shows, with `...`
for any text. A path and a colon before a block write that block there first. A `pycon` block is
a doctest. An `sh` block needs things that tests lack, so only its options are checked.
"""

import contextlib
import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ruamel.yaml import YAML

from recipelint.cli.arguments import parse_arguments
from recipelint.engine.settings import KEYS
from scripts import demo_picture
from tests.helpers import ROOT, run, write

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:`(\S+)`:\n\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PARSERS = {"toml": tomllib.loads, "json": json.loads, "yaml": YAML(typ="safe").compose}


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def run_session(block, folder):
    ignored = ("GITHUB_", "GIT_", "FORCE_COLOR")
    environment = {name: v for name, v in os.environ.items() if not name.startswith(ignored)}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for who in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{who}_NAME": "test", f"GIT_{who}_EMAIL": "test@example.invalid"}
    for command, shown in COMMAND.findall(block):
        script = f'{command}\ncode=$?; printf "\\0%s" "$PWD"; exit $code'
        done = subprocess.run(
            ["bash", "-c", f"exec 2>&1\n{script}"],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        output, _, folder = done.stdout.rpartition("\0")
        # Docs may wrap a long line, as a terminal would.
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        if shown.strip():
            assert re.fullmatch(pattern, " ".join(output.split())), f"$ {command}\n{output}"
        else:
            assert done.returncode <= ("recipelint" in command), f"$ {command}\n{output}"


def check_options(block):
    for line in block.replace("\\\n", " ").splitlines():
        if found := re.match(r"\s*(?:\S*/)?recipelint ((?:check|flags|explain)\b[^|<>&]*)", line):
            parse_arguments(shlex.split(found[1], comments=True))


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, tmp_path):
    blocks = BLOCK.findall(text_of(page))
    if any(language in ("console", "pycon") for _, language, _ in blocks):
        shutil.copytree(ROOT / "sample_recipes", tmp_path / "sample_recipes")
    for path, language, block in blocks:
        if path:
            write(tmp_path, {path: block})
        if language == "console":
            run_session(block, tmp_path)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, {}, page, page, 0)
            with contextlib.chdir(tmp_path):
                assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed
        elif language in ("sh", "bash"):
            check_options(block)
        elif language in PARSERS and "{%" not in block and not re.search(r"(?<!\$){{", block):
            PARSERS[language](block)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", text_of(page)))
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(path))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_option_setting_and_action_input_is_documented():
    usage = "".join(run(ROOT, command, "--help")[1] for command in ("check", "flags"))
    options = set(re.findall(r"(?m)^  (--[a-z-]+)", usage))
    assert {name for name in options if f"`{name}" not in text_of("docs/cli.md")} == set()
    assert {key for key in KEYS if f"| `{key}`" not in text_of("docs/configuration.md")} == set()
    action = YAML(typ="safe").load(ROOT / "action.yml")
    names = {*action["inputs"], *action["outputs"]}
    assert {name for name in names if f"`{name}`" not in text_of("docs/ci.md")} == set()


def test_the_picture_shows_real_output():
    def words(svg):
        return " ".join(ElementTree.fromstring(svg).itertext()).split("}")[-1].split()

    drawn = words(demo_picture.PICTURE.read_text(encoding="utf-8"))
    assert {"confirmed", "error[feature-not-built]:"} <= set(drawn)
    assert drawn == words(demo_picture.picture()), "run `python scripts/demo_picture.py`"
