"""Spack prefixes, stores and build caches, laid out as Spack's source writes them."""

import gzip
import json

import pytest

from tests.built.toys import below, elf, fatbin, lay_out, lint, said, tarball, undecided
from tests.helpers import check

HASHES = {name: name[0] * 32 for name in ("beam", "wave", "cuda", "glibc", "tool")}
OLD_STORE = "/home/ci/__spack_path_placeholder__/__spack_pa/linux-x86_64"
RECIPE = """
from spack.package import *

class Beam(AutotoolsPackage):
    version("1.0")
    variant("cuda", default=False)
    depends_on("wave")
    unresolved_libraries = ["libvendor.so.*"]

    def configure_args(self):
        return self.with_or_without("cuda")
"""


def folder(name):
    return f"{name}-1.0-{HASHES[name]}"


def spec(name, form=5, needs=(), external=None, **variants):
    """`needs` has each dependency's name and types."""

    def node(name, **more):
        version = {"glibc": "2.17", "cuda": "12.4.0"}.get(name, "1.0")
        return {"name": name, "version": version, "hash": HASHES[name], **more}

    def edge(name, types):
        kinds = (
            {"parameters": {"deptypes": types, "virtuals": []}} if form >= 4 else {"type": types}
        )
        return {"name": name, "build_hash" if form == 2 else "hash": HASHES[name], **kinds}

    parameters = {"cuda": False, **variants, "cflags": [], "build_system": "autotools"}
    arch = {"platform": "linux", "platform_os": "rhel9", "target": {"name": "zen2"}}
    nodes = [node(name, arch=arch, parameters=parameters, dependencies=[edge(*n) for n in needs])]
    nodes += [
        node(n, **({"external": {"path": "/usr"}} if n == external else {})) for n, _ in needs
    ]
    return {".spack/spec.json": json.dumps({"spec": {"_meta": {"version": form}, "nodes": nodes}})}


def beam(files, form=5, needs=(("wave", ["build", "link"]),), **more):
    recipe = {".spack/repos/spack_repo/builtin/packages/beam/package.py": RECIPE}
    return below(folder("beam"), files | recipe | spec("beam", form, needs, **more))


def wave(name="wave"):
    return below(folder(name), {"lib/libwave.so": elf(["wave"])} | spec(name))


def user(**options):
    return {"bin/beam": elf(uses=["wave"], needs=["libwave.so"], program=True, **options)}


RPATH = f"{OLD_STORE}/{folder('wave')}/lib"


@pytest.mark.parametrize("form", [2, 3, 4, 5])
def test_a_store_that_has_moved_resolves_by_hash(tmp_path, form):
    report = lint(tmp_path, beam(user(rpath=RPATH), form) | wave())
    assert (said(report), undecided(report), report["summary"]["packages"]) == ([], "", 2)


def test_a_prefix_alone_is_undecided_until_its_dependencies_are_given(tmp_path):
    report = lint(tmp_path, beam(user(rpath=RPATH)) | wave(), folder("beam"))
    assert said(report) == []
    assert "libwave.so was not given; pass --prefix" in undecided(report)
    assert undecided(lint(tmp_path, {}, folder("beam"), "--prefix", ".")) == ""


def test_a_program_with_no_rpath(tmp_path):
    assert said(lint(tmp_path, beam(user()))) == ["error missing-library"]
    assert said(lint(tmp_path, wave())) == ["error unreachable-library"]


def test_an_external_s_library_may_be_in_the_system_s_folders(tmp_path):
    assert said(lint(tmp_path, beam(user(), external="wave"))) == []


def test_unresolved_libraries_are_excused(tmp_path):
    report = lint(tmp_path, beam({"bin/beam": elf(needs=["libvendor.so.2"], program=True)}))
    assert said(report) == []


def test_a_library_of_a_build_dependency_is_not_supplied(tmp_path):
    files = beam(user(rpath=f"{OLD_STORE}/{folder('tool')}/lib"), needs=[("tool", ["build"])])
    [finding] = lint(tmp_path, files | wave("tool"))["findings"]
    assert "from tool, which is not a run dependency" in finding["message"]


def test_bound_libraries_are_absolute_paths(tmp_path):
    bound = elf(uses=["wave", "gone"], needs=[f"{RPATH}/libwave.so"], program=True)
    [finding] = lint(tmp_path, beam({"bin/beam": bound}) | wave())["findings"]
    assert finding["message"].startswith("bin/beam uses gone, but")


@pytest.mark.parametrize(("cuda", "expected"), [(True, ["error feature-not-built"]), (False, [])])
def test_the_archived_recipe_is_read_for_the_installed_spec(tmp_path, cuda, expected):
    report = lint(tmp_path, beam({"lib/libbeam.so": elf()}, cuda=cuda))
    assert said(report) == expected
    assert all(finding["path"].endswith("beam/package.py") for finding in report["findings"])


def test_a_given_recipe_takes_the_findings(tmp_path):
    files = below("store", beam({"lib/libbeam.so": elf()}, cuda=True)) | {"beam/package.py": RECIPE}
    [finding] = lint(tmp_path, files, "beam", "--built=store", "--select=feature-not-built")[
        "findings"
    ]
    assert (finding["path"], finding["line"]) == ("beam/package.py", 10)


def test_a_spec_with_no_recipe_still_says_what_was_asked(tmp_path):
    files = {"lib/libbeam.so": elf()} | spec("beam", cuda=True)
    assert said(lint(tmp_path, files)) == ["error feature-not-built"]


def test_the_logs_of_a_prefix_are_read_unasked(tmp_path):
    log = "configure: WARNING: unrecognized options: --without-cuda\n"
    files = {"lib/libbeam.so": elf(), ".spack/spack-build-out.txt.gz": gzip.compress(log.encode())}
    [finding] = lint(tmp_path, beam(files, cuda=False))["findings"]
    assert finding["path"].endswith("beam/package.py")
    assert finding["related"][0]["path"].endswith("spack-build-out.txt.gz")


@pytest.mark.parametrize(
    ("library", "expected"),
    [
        (elf(sections={".nv_fatbin": fatbin("sm_70")}), ["error missing-gpu-arch"]),
        (elf(sections={".nv_fatbin": fatbin("sm_70", "sm_80")}), []),
        (
            elf(needs=["libcudart.so.11.0"], rpath="/cuda/lib64"),
            ["error cuda-version-mismatch", "note foreign-rpath"],
        ),
        (
            elf(uses=["cuInit", "f@GLIBC_2.25@libc.so.6"], needs=["libc.so.6", "libcuda.so.1"]),
            ["error glibc-too-new"],
        ),
        (
            elf(weak=["cuInit"], rpath="/tmp/ci/spack-stage/beam/spack-src/lib"),
            ["warning foreign-rpath"],
        ),
    ],
)
def test_what_the_spec_declares(tmp_path, library, expected):
    needs = [("cuda", ["link"]), ("glibc", ["link"])]
    files = beam(
        {"lib/libbeam.so": library},
        needs=needs,
        external="glibc",
        cuda=True,
        cuda_arch=["70", "80"],
    )
    assert sorted(said(lint(tmp_path, files))) == expected


@pytest.mark.parametrize("top", [f"{OLD_STORE[1:]}/{folder('beam')}", "beam-1.0"])
def test_a_build_cache_tarball(tmp_path, top):
    prefix = f"{OLD_STORE}/beam"
    own = elf(uses=["core", "cuInit"], needs=["libcore.so"], rpath=f"{prefix}/lib", program=True)
    files = {"bin/beam": own, "lib/libcore.so": elf(["core"]), **spec("beam")}
    files[".spack/binary_distribution"] = f"hash_to_prefix:\n  {HASHES['beam']}: {prefix}\n"
    report = lint(tmp_path, {"0a1b2c": tarball(below(top, files), "w:gz")}, "0a1b2c")
    [finding] = report["findings"]
    assert (finding["path"], undecided(report)) == ("0a1b2c/bin/beam", "")
    assert "uses cuInit, but" in finding["message"]


def test_an_unknown_format_is_refused(tmp_path):
    [error] = check(lay_out(tmp_path, spec("beam", form=9)))["errors"]
    assert error == {"path": ".spack/spec.json", "message": "format 9 is not one of 2, 3, 4, 5"}
