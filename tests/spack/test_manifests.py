"""What spack.yaml asks for, as Spack expands and parses it."""

import json

import pytest

from tests.helpers import capped_check, cases, check, write
from tests.spack.toys import package

RULES = "--select=no-such-package,no-such-variant,no-such-version,not-read"
OLD, NEW = "repo: {namespace: builtin}", "repo: {namespace: builtin, api: v2.0}"
BOTH = "--spack-repo=builtin", "--spack-repo=repo"


def recipe(name, *variants):
    lines = [f'variant("{each}", default=False, description="x")' for each in variants]
    return package("\n".join(['version("1.0")', *lines]), "Package", name)


@pytest.fixture
def site(tmp_path):
    files = {
        "builtin/repo.yaml": OLD,
        "builtin/packages/gcc/package.py": recipe("Gcc", "binutils"),
        "repo/repo.yaml": "repo: {namespace: site}",
        "repo/packages/beam/package.py": recipe("Beam", "fast"),
        "repo/packages/wave/package.py": recipe("Wave", "tall"),
    }
    return write(tmp_path, files)


def lock(site, *roots, version=5, release="1.0"):
    beam = {"name": "beam", "version": release, "namespace": "site"}
    data = {
        "_meta": {"lockfile-version": version},
        "roots": [{"spec": each} for each in roots],
        "concrete_specs": {"a": beam} if roots else {},
    }
    write(site, {"env/spack.lock": json.dumps(data)})


def lint(site, settings, repos=BOTH):
    write(site, {"env/spack.yaml": f"spack: {{{settings}}}"})
    report = check(site, "env", RULES, *repos)
    assert report["errors"] == []
    found = [each["message"].partition(";")[0] for each in report["findings"]]
    return found, " ".join(each["reason"] for each in report["undecided"])


@cases(
    ("layout", "version", "expected"),
    {
        "old layout": (OLD, None, ["binutils", "nope"]),
        "old layout and lock": (OLD, 5, ["binutils", "nope"]),
        "new layout": (NEW, None, ["fast", "nope"]),
        "new layout and lock": (NEW, 6, ["fast", "nope"]),
        "signs that disagree": (NEW, 5, ["nope"]),
    },
)
def test_whose_a_variant_after_the_compiler_is(site, layout, version, expected):
    write(site, {"builtin/repo.yaml": layout})
    if version:
        lock(site, version=version)
    found, _ = lint(site, "specs: ['beam %gcc ~fast', 'beam %gcc +binutils', 'beam %gcc +nope']")
    assert [each.split()[-1] for each in found] == expected


def test_with_no_sign_of_the_spack_a_variant_may_be_the_compilers(site):
    assert lint(site, "specs: ['beam %gcc +binutils']", ["--spack-repo=repo"])[0] == []


NOPE = ["beam has no variant nope"]
PICKED = "definitions: [{c: ['%gcc'], when: a}, {c: ['%clang'], when: b}]"


@cases(
    ("settings", "expected"),
    {
        "a row": ("specs: [{matrix: [[beam], [+nope, ~fast]]}]", NOPE),
        "a row before": ("specs: [{matrix: [[+nope], [beam]]}]", NOPE),
        "each package": (
            "specs: [{matrix: [[beam, wave], [+fast]]}]",
            ["wave has no variant fast"],
        ),
        "a missing package, once": (
            "specs: [{matrix: [[zzz], [+fast, ~fast]]}]",
            ["there is no package zzz"],
        ),
        "a row after a dependency": ("specs: [{matrix: [[beam], [^wave], [+fast]]}]", []),
        "an inner matrix": ("specs: [{matrix: [[beam], [{matrix: [[^wave], [+tall]]}]]}]", []),
        "excluded": ("specs: [{matrix: [[beam, wave], [+fast]], exclude: [wave+fast]}]", []),
        "another excluded": (
            "specs: [{matrix: [[beam], [+nope], ['%gcc']], exclude: ['beam%intel', wave]}]",
            NOPE,
        ),
        "defined": ("definitions: [{a: [+nope]}], specs: [{matrix: [[beam], [$a]]}]", NOPE),
        "compilers": (
            "definitions: [{c: [gcc@99, intel@1]}], specs: [{matrix: [[beam], [$%c]]}]",
            [],
        ),
        "dependencies": (
            "definitions: [{d: [beam+nope]}], specs: [{matrix: [[wave], [$^d]]}]",
            NOPE,
        ),
        "extended": ("definitions: [{a: [wave]}, {a: [$a, beam+nope]}], specs: [$a]", NOPE),
        "unreferenced": ("definitions: [{a: [zzz]}], specs: [beam]", []),
        "inactive": ("definitions: [{a: [beam]}, {a: [zzz], when: 'False'}], specs: [$a]", []),
        "conditional": ("definitions: [{a: [zzz], when: os == 'x'}], specs: [$a]", []),
        "beside a picked row": (f"{PICKED}, specs: [{{matrix: [[beam+nope], [$c]]}}]", NOPE),
        "perhaps excluded": (
            f"{PICKED}, specs: [{{matrix: [[beam+nope], [$c]], exclude: ['beam%gcc']}}]",
            [],
        ),
        "beside a row that may be empty": (
            "definitions: [{c: []}, {c: ['%gcc'], when: a}], specs: [{matrix: [[zzz], [$c]]}]",
            [],
        ),
        "included": ("include: [../more.yaml], specs: [$more]", NOPE),
        "a toolchain": ("toolchains: {mine: '%gcc'}, specs: ['beam %mine']", []),
        "any_of": ("specs: [beam], packages: {beam: {require: [{any_of: [+nope]}]}}", NOPE),
        "one_of": ("specs: [beam], packages: {beam: {require: [{one_of: [+nope]}]}}", NOPE),
        "spec": ("specs: [beam], packages: {beam: {prefer: [{spec: +nope, message: x}]}}", NOPE),
        "external": ("specs: [beam@7], packages: {beam: {externals: [{spec: beam@7.1}]}}", []),
        "another external": (
            "specs: [beam@7], packages: {beam: {externals: [{spec: beam@8}]}}",
            ["no version of beam satisfies beam@7"],
        ),
        "not buildable": ("specs: [beam@7], packages: {beam: {buildable: false}}", []),
        "required version": ("specs: [beam@7], packages: {beam: {require: '@=7'}}", []),
        "developed": ("specs: [beam@main], develop: {beam: {spec: beam@=main}}", []),
    },
)
def test_what_is_asked_for(site, settings, expected):
    write(site, {"more.yaml": "definitions:\n- more: [beam+nope]\n"})
    assert lint(site, settings)[0] == expected


def test_a_version_that_the_lock_has_exists(site):
    lock(site, "beam@7", release="7")
    assert lint(site, "specs: [beam@7]") == ([], "")


def test_a_condition_is_undecided_until_a_lock_settles_it(site):
    settings = "definitions: [{a: [beam]}, {a: [zzz], when: os == 'x'}], specs: [$a]"
    assert "only Spack can tell" in lint(site, settings)[1]
    lock(site, "beam")
    assert lint(site, settings) == ([], "")
    assert "no definition of b" in lint(site, "specs: [beam, $b]")[1]


@pytest.mark.parametrize("hidden", ["repos: [$spack/../mine]", "repos: [$A]", "include: [$A/b]"])
def test_what_is_not_at_hand_may_have_the_package(site, hidden):
    found, undecided = lint(site, f"specs: [zzz, gcc+nope], {hidden}", BOTH[:1])
    assert found == [] and "there is no package zzz in what was read" in undecided


@pytest.mark.parametrize(
    "listed", ["[$spack/../repo]", "[$A]", "{site: {git: a.git}}", "[$A/builtin]"]
)
def test_unless_it_was_named(site, listed):
    assert lint(site, f"specs: [zzz], repos: {listed}")[0] == ["there is no package zzz"]


def test_a_lock_shows_a_repository_that_spack_yaml_does_not(site):
    lock(site, "beam", "its-virtual")
    found, undecided = lint(site, "specs: [beam, its-virtual]", BOTH[:1])
    assert found == [] and "uses the repository site" in undecided


@cases(
    ("asked", "locked"),
    {
        "an empty lock": ("wave", []),
        "a new root": ("beam, wave", ["beam"]),
        "another variant": ("beam+fast", ["beam~fast"]),
        "another version": ("beam@1.0", ["beam@2"]),
        "another compiler": ("'beam%gcc'", ["beam%clang"]),
        "a new cell": ("{matrix: [[beam], [+fast, ~fast]]}", ["beam+fast"]),
    },
)
def test_a_stale_lock(site, asked, locked):
    lock(site, *locked)
    assert "spack.lock was not made for" in lint(site, f"specs: [{asked}]")[1]


def test_the_recipe_of_a_root_that_the_lock_lacks_is_read(site):
    lock(site, "beam")
    lint(site, "specs: [beam, wave]")
    assert check(site, "env", *BOTH)["summary"]["recipes"] == 2


@cases(
    ("asked", "locked"),
    {
        "reordered": ("'site.beam fast=true %gcc@12'", "site.beam%gcc@12+fast"),
        "a target": ("beam target=x86_64", "beam arch=None-None-x86_64"),
        "flags": ("'beam cflags=\"-O2 -g\"'", "beam cflags='-O2 -g'"),
        "ranges": ("{matrix: [['beam@1:3'], ['@0:2']]}", "beam@1:2"),
        "a virtual": ("mpi", "mpi"),
        "a hash": ("/abcdef", "/abcdef"),
        "excluded": ("{matrix: [[beam, wave], ['%gcc']], exclude: ['wave%gcc']}", "beam%gcc"),
    },
)
def test_a_lock_in_spacks_own_spelling_is_not_stale(site, asked, locked):
    lock(site, locked)
    assert lint(site, f"specs: [{asked}]") == ([], "")


def test_an_alias_is_checked_once(site):
    spec = "beam" + "".join(f"+v{n}" for n in range(100))
    text = f"a: &a [{spec}]\nb: &b [{'*a,' * 200}]\nspack: {{specs: [{'*b,' * 100}]}}\n"
    report = capped_check(write(site, {"env/spack.yaml": text}), "env", RULES, *BOTH)
    assert len(report["findings"]) == 100


@cases(
    ("settings", "said"),
    {
        "a matrix": (f"specs: [{{matrix: [{'[+a, +b, +c],' * 30}]}}]", "limit of 50,000 specs"),
        "findings": (f"specs: {[f'beam+v{n}' for n in range(2000)]}", "limit of 500 findings"),
        "includes": (f"include: {[f'{n}.yaml' for n in range(51)]}", "limit of 50 files"),
    },
)
def test_limits(site, settings, said):
    write(site / "env", {f"{n}.yaml": "config: {}" for n in range(51)})
    write(site, {"env/spack.yaml": f"spack: {{{settings}}}"})
    assert said in json.dumps(capped_check(site, "env", RULES, *BOTH))
