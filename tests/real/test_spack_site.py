"""What a real Spack writes for toy packages. RECIPELINT_SPACK names a checkout of Spack 0.23.

The Python that runs the tests needs clingo, and patchelf must be on the PATH.
"""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from recipelint.cli.extension import extension_folder
from tests.helpers import check, write
from tests.spack.toy_site import SOURCES, write_repository

pytestmark = pytest.mark.skipif(
    "RECIPELINT_SPACK" not in os.environ, reason="needs a Spack checkout"
)
MANIFEST = """
    spack:
      specs: [{specs}]
      repos: [../repo]
      view: {view}
      concretizer: {{unify: true, reuse: false}}
      config:
        install_tree: {{root: $env/../store}}
        build_stage: [$env/../stage]
      packages:
        gmake:
          externals: [{{spec: gmake@4.3, prefix: /usr}}]
          buildable: false
        wave:
          externals: [{{spec: wave@1.0, prefix: {site}/wave}}]
          buildable: false
"""
ENVIRONMENTS = {"faulty": "underlinked", "sound": "mended", "debug": "mended+debug"}


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.program = Path(os.environ["RECIPELINT_SPACK"], "bin/spack")
        self.variables = os.environ | {
            "SPACK_USER_CONFIG_PATH": str(folder / "config"),
            "SPACK_USER_CACHE_PATH": os.environ.get(
                "RECIPELINT_SPACK_CACHE", str(folder / "cache")
            ),
            "RECIPELINT": str(Path(sys.executable).with_name("recipelint")),
        }

    def spack(self, *arguments, status=0):
        command = [sys.executable, self.program, *arguments]
        done = subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def errors(self, *arguments):
        report = check(self.folder, *arguments)
        assert report["errors"] == []
        return errors_in(report)


def errors_in(report):
    found = (each for each in report["findings"] if each["severity"] == "error")
    return [(each["rule"], Path(each["path"]).parent.name) for each in found]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with tarfile.open(folder / "toy.tar.gz", "w:gz") as tar:
        tar.add(write(folder / "toy", SOURCES), "toy")
    write_repository(folder / "repo", folder / "toy.tar.gz")
    write(folder, {"wave/lib/wave.c": "int wave_init(void) { return 0; }\n"})
    compile_wave = ["gcc", "-shared", "-fPIC", "wave.c", "-o", "libwave.so"]
    subprocess.run(compile_wave, cwd=folder / "wave/lib", check=True)
    settings = {
        "config/mirrors.yaml": "mirrors:: {}\n",
        "config/bootstrap.yaml": "bootstrap: {enable: false}\n",
        "config/config.yaml": f"config: {{checksum: false, extensions: [{extension_folder()}]}}\n",
    }
    write(folder, settings)
    for name, specs in (ENVIRONMENTS | {"failing": "broken"}).items():
        text = MANIFEST.format(specs=specs, view=str(name != "failing").lower(), site=folder)
        write(folder, {f"{name}/spack.yaml": text})
    site = Site(folder)
    site.spack("compiler", "find")
    for name in ENVIRONMENTS:
        site.spack("-e", name, "concretize")
    site.before = {name: site.errors(name) for name in ENVIRONMENTS}
    for name in ("faulty", "sound"):
        write(folder, {f"{name}.log": site.spack("-e", name, "install", "-v", "--keep-stage")})
        site.spack("-e", name, "buildcache", "push", "--unsigned", f"./{name}-cache")
    write(folder, {"failing.log": site.spack("-e", "failing", "install", status=1).encode()})
    return site


UNDERLINKED = [("underlinked", "underlinked")]


def test_before_the_build_only_the_faults_of_its_own_specs_show(site):
    assert site.before == {"faulty": [], "sound": [], "debug": [("bad-format", "mended")]}


@pytest.mark.parametrize("path", ["{}", "{}/spack.yaml", "{}/spack.lock"])
def test_the_environment_leads_to_its_prefixes_and_externals(site, path):
    assert site.errors(path.format("faulty")) == UNDERLINKED
    assert site.errors(path.format("sound")) == []


@pytest.mark.parametrize("path", ["{}/.spack-env/view", "{}-cache"])
def test_a_view_and_a_build_cache(site, path):
    assert [rule for rule, _ in site.errors(path.format("faulty"), "--prefix=wave")] == [
        "underlinked"
    ]
    assert site.errors(path.format("sound"), "--prefix=wave") == []


def test_a_stage_gives_its_log_and_source(site):
    [failed] = site.folder.glob("stage/**/spack-stage-broken-*")
    [passed] = site.folder.glob("stage/**/spack-stage-mended-*")
    found = site.errors(failed, "--spack-repo=repo", "--ignore=bad-format")
    assert found == [("requirement-not-found", "broken")]
    assert site.errors(passed, "--spack-repo=repo", "--ignore=bad-format") == []


def test_what_spack_install_prints(site):
    lint = ["repo", "--select=requirement-not-found,build-failed"]
    assert site.errors(*lint, "--log=failing.log") == [("requirement-not-found", "broken")]
    report = check(site.folder, *lint, "--log=sound.log")
    assert (report["findings"], report["undecided"]) == ([], [])


@pytest.mark.parametrize(
    ("environment", "specs", "expected"),
    [
        ("faulty", [], UNDERLINKED),
        ("sound", [], []),
        ("sound", ["mended~debug"], []),
        ("sound", ["mended+debug"], [("bad-format", "mended")]),
    ],
)
def test_spack_lint(site, environment, specs, expected):
    arguments = ["lint", "--format=json", "--output=report.json", *specs]
    site.spack("-e", environment, *arguments, status=int(bool(expected)))
    assert errors_in(json.loads((site.folder / "report.json").read_text())) == expected


def test_several_specs_give_one_report(site):
    site.spack(
        "-e",
        "faulty",
        "lint",
        "--format=json",
        "--output=both.json",
        "underlinked",
        "unused",
        status=1,
    )
    report = json.loads((site.folder / "both.json").read_text())
    assert UNDERLINKED[0] in errors_in(report) and report["summary"]["recipes"] == 2
    said = site.spack(
        "-e", "faulty", "lint", "--format=json", "underlinked", "mended+debug", status=2
    )
    assert "cannot share one report" in said


def test_the_configured_folder_of_stages(site):
    found = site.errors("stage", "--spack-repo=repo", "--select=requirement-not-found")
    assert found == [("requirement-not-found", "broken")]
