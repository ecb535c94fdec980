import json

from tests.gate.recipes import feedstock, package, spack_repo, variant
from tests.helpers import run

SCRIPT = """\
if [[ "$target_platform" == linux-* ]]; then
  extra=--with-numa
fi
./configure --prefix="$PREFIX" $extra \\
  --with-cpu="$(detect)"
"""
VARIANTS = {"linux": variant(), "arm": variant("linux-aarch64"), "mac": variant("osx-64")}
SPACK = package(
    directives='version("2.0"); variant("cuda", default=False); variant("mpi", default=True)',
    body="""\
args = [self.define_from_variant("MPI", "mpi")]
        if self.spec.satisfies("@2: +cuda"):
            args.append("-DCUDA=ON")
        return args""",
)


def builds(folder, *args):
    code, out, _ = run(folder, "flags", "--format", "json", *args)
    assert code == 0
    return json.loads(out)["builds"]


def passed(build):
    flags = (flag for call in build["calls"] for flag in call["flags"])
    return {f["text"]: f["condition"] for f in flags if not f["text"].startswith("-DCMAKE_")}


def test_equal_variants_are_grouped_and_each_flag_has_its_origin(tmp_path):
    assert run(feedstock(tmp_path, SCRIPT, variants=VARIANTS), "flags")[1].startswith(
        "beam  recipe/meta.yaml\n"
        "  2 variants: arm, linux\n"
        "  configure  recipe/build.sh:4\n"
        "    --prefix=$PREFIX      recipe/build.sh:4\n"
        "    --with-numa           recipe/build.sh:2\n"
        "    --with-cpu=$(detect)  recipe/build.sh:5, partly unknown\n"
    )
    assert [build["variants"] for build in builds(tmp_path)] == [["arm", "linux"], ["mac"]]


def test_one_variant(tmp_path):
    (build,) = builds(feedstock(tmp_path, SCRIPT, variants=VARIANTS), "--variant", "m*")
    assert list(passed(build)) == ["--prefix=$PREFIX", "--with-cpu=$(detect)"]
    assert [flag["known"] for flag in build["calls"][0]["flags"]] == [True, False]


def test_what_was_not_followed_is_said(tmp_path):
    out = run(feedstock(tmp_path, 'source "$SRC_DIR/ci.sh"\n'), "flags")[1]
    assert "no call to configure" in out and "undecided: recipe/build.sh:1" in out


def test_spack_flags_have_their_conditions(tmp_path):
    (build,) = builds(spack_repo(tmp_path, {"beam": SPACK}))
    flags = passed(build)
    assert (flags["-DMPI:BOOL=ON"], flags["-DMPI:BOOL=OFF"]) == ("+mpi", "~mpi")
    assert "+cuda" in flags["-DCUDA=ON"] and "@2" in flags["-DCUDA=ON"]


def test_a_spec_takes_the_defaults_for_what_it_leaves_open(tmp_path):
    spack_repo(tmp_path, {"beam": SPACK})
    assert passed(*builds(tmp_path, "--spec", "+cuda")) == {
        "-DMPI:BOOL=ON": None,
        "-DCUDA=ON": None,
    }
    assert passed(*builds(tmp_path, "--spec", "@1.0 +cuda ~mpi")) == {"-DMPI:BOOL=OFF": None}
