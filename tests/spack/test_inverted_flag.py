"""inverted-flag: a switch that does the opposite of its name."""

from tests.spack.one_rule import QUIET, assert_says, table
from tests.spack.toys import ROOT, hook, package

RULE = "inverted-flag"
MORE = 'variant("no-gui", default=False)\nvariant("plugin", default=False)\nvariant("beam")'


def under(test, *flags):
    return f'if "{test}" in spec:\n    args += {list(flags)}\n'


ON_IS_OFF, OFF_IS_ON = under("+mpi", "-DUSE_MPI=OFF"), under("~mpi", "-DUSE_MPI=ON")


@table({
    "both ways": (ON_IS_OFF + OFF_IS_ON, "error: +mpi passes -DUSE_MPI=OFF...Swap the two"),
    "on is off": (ON_IS_OFF, "warning: +mpi passes...Pass the other value here | beam +mpi |"),
    "off is on": (OFF_IS_ON, "warning: ~mpi passes -DUSE_MPI=ON"),
    "the right way": (under("+mpi", "-DUSE_MPI=ON") + under("~mpi", "-DUSE_MPI=OFF"), QUIET),
    "one arm is right": (ON_IS_OFF + under("~mpi", "-DUSE_MPI=OFF"), "warning: +mpi passes"),
    "two options are no swap": (
        ON_IS_OFF + under("~mpi", "-DWITH_MPI=ON"), ["warning: +mpi", "warning: ~mpi"]
    ),
    "a bundled copy is left out": (under("+mpi", "-DWITH_MPI=ON", "-DBUILD_MPI=OFF"), QUIET),
    "another switch is right": (ON_IS_OFF + under("+shared", "-DSHARED=ON"), "+mpi passes"),
    "another reason": (under("+mpi @2.0", "-DUSE_MPI=OFF"), QUIET),
    "two other reasons": (under("+mpi @2.0 build_system=cmake", "-DUSE_MPI=OFF"), QUIET),
    "swapped at one version": (
        under("+mpi @2.0", "-DUSE_MPI=OFF") + under("~mpi @2.0", "-DUSE_MPI=ON"), "error: +mpi"
    ),
    "a conditional variant": (under("+io", "-DUSE_IO=OFF"), "+io passes"),
    "a later flag overrides it": (ON_IS_OFF + 'args += ["-DUSE_MPI=ON"]', QUIET),
    "it overrides a default": ('args += ["-DUSE_MPI=ON"]\n' + ON_IS_OFF, "| beam +mpi |"),
    "a path for the bundled copy": (under("~mpi", "-DWITH_MPI=/bundled"), QUIET),
    "a path agrees": (under("+mpi", "-DWITH_MPI=/opt", "-DBUILD_MPI=OFF"), QUIET),
    "left to the project": (under("+mpi", "-DUSE_MPI=AUTO"), QUIET),
    "auto does not agree": (under("~mpi", "-DWITH_MPI=AUTO", "-DUSE_MPI=ON"), "~mpi passes"),
    "spelt off, whatever CMake reads": (under("+mpi", "-DUSE_MPI=disabled"), "+mpi passes"),
    "another option": (under("+mpi", "-DUSE_SERIAL=OFF"), QUIET),
    "a variant with values": (under("std=14", "-DUSE_STD=OFF"), QUIET),
    "either state will do": (
        'if ("+mpi" in spec) == ("+shared" in spec):\n    args += ["-DUSE_MPI=ON"]\n'
        + under("+mpi ~shared", "-DUSE_MPI=OFF"),
        QUIET,
    ),
})  # fmt: skip
def test_which_state_passes_which_value(code, expected):
    assert_says(RULE, package(hook(code)), expected)


@table({
    "a negated option": (("+mpi", "-DDISABLE_MPI=ON"), "+mpi passes"),
    "a negated option, rightly": (("+mpi", "-DDISABLE_MPI=OFF"), QUIET),
    "a negated variant": (("+no-gui", "-DUSE_GUI=ON"), "+no-gui passes"),
    "a negated variant, rightly": (("+no-gui", "-DUSE_GUI=OFF"), QUIET),
    "any prefix before a verb": (("+mpi", "-DWAVE_ENABLE_MPI=OFF"), "+mpi passes"),
    "any prefix before a negation": (("+mpi", "-DWAVE_NO_MPI=ON"), "+mpi passes"),
    "the package's prefix": (("+mpi", "-DBEAM_MPI=OFF"), "+mpi passes"),
    "another prefix": (("+mpi", "-DWAVE_MPI=OFF"), QUIET),
    "the package's name after a verb": (("+mpi", "-DUSE_BEAM_MPI=OFF"), QUIET),
    "only the package's name": (("+beam", "-DBEAM=OFF"), "+beam passes"),
    "a verb at the end": (("+mpi", "-DMPI_SUPPORT=OFF"), "+mpi passes"),
    "an idle noun": (("+mpi", "-DMPI_BACKEND=OFF"), "+mpi passes"),
    "a noun that counts": (("+mpi", "-DMPI_TESTS=OFF"), QUIET),
    "only a noun": (("+plugin", "-DBUILD_PLUGIN=OFF"), "+plugin passes"),
    "only another noun": (("+plugin", "-DBUILD_BINDINGS=OFF"), QUIET),
})  # fmt: skip
def test_which_names_match(code, expected):
    assert_says(RULE, package(hook(under(*code), more=MORE)), expected)


def test_the_build_system_is_no_other_reason():
    more = 'build_system("cmake", "autotools", default="cmake")'
    text = package(hook(ON_IS_OFF, more=more), "CMakePackage, AutotoolsPackage")
    assert_says(RULE, text, "warning: +mpi passes")


def test_a_parents_flag_is_not_blamed_on_its_heir():
    parent = package(hook(ON_IS_OFF), name="Wave")
    text = package("pass", "Wave", top="from ..wave.package import Wave")
    assert_says(RULE, text, QUIET, others={f"{ROOT}/packages/wave/package.py": parent})
