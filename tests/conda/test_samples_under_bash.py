"""Real bash, with stand-in tools, passes the flags that we read from the samples' scripts."""

import shutil
import subprocess

from recipelint.knowledge import Knowledge
from recipelint.model.text import show
from recipelint.readers.conda import read_conda_recipe
from recipelint.readers.files import DiskFiles
from tests.helpers import ROOT

# Only these exist; whatever else a script runs is taken to succeed.
STAND_INS = """
command_not_found_handle() { :; }
record() { case $1 in --build | --install) ;; *) printf '%s' "$@" >&9 ;; esac; }
cmake() { record "$@"; }
./configure() { record "$@"; }
cd() { :; }
exec 9>&1 >/dev/null
"""


def runs():
    for path in sorted(ROOT.glob("sample_recipes/*/*/*/recipe/*.yaml")):
        script = path.with_name("build.sh")
        if path.stem in ("meta", "recipe") and script.exists() and b"\r" not in script.read_bytes():
            for run in read_conda_recipe(str(path), DiskFiles(), Knowledge()).runs:
                if run.build.calls and not run.build.gaps and not run.trace.is_batch:
                    yield script, run


def test_samples_pass_the_same_flags_under_bash(tmp_path):
    sample_runs = list(runs())
    assert len(sample_runs) > 40
    for script, (build, trace) in sample_runs:
        given = {name: "".join(p.marked for p in v) for name, v in trace.inputs.items() if v}
        known = {name: show(text) for name, text in given.items() if name.isidentifier()}
        done = subprocess.run(
            [shutil.which("bash"), "-c", STAND_INS + script.read_text()],
            env=known | {"PATH": "-"},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        # Joined, since `-D X=1` is one flag to us and two words to bash.
        assert done.stdout == "".join(map(str, build.flags)), script
