"""What Spack recipes do on purpose, each beside the fault that it resembles."""

from recipelint.model.findings import Finding
from tests.helpers import cases
from tests.spack.toys import method, outcomes, package, recipe

STOPS = 'if "+mpi" in self.spec:\n    return []\ntty.{}("unsupported")'
ZLIB = 'variant("zlib", default=True)'
FALLBACK = '"+mpi" in spec\nself.define("USE_{}", "mpi")'


def inverted(option):
    return recipe(f'args.append(self.define("{option}", spec.satisfies("~zlib")))', ZLIB)


def sanitizing(word):
    code = f'args.append(self.define_from_variant("ENABLE_{word}_LEAK", "sanitize_leak"))'
    return recipe(code, 'variant("sanitize_leak", default=False)')


def listing(hook, bases):
    code = f'def {hook}(self):\n    each = ["x11", "drm"]\n    return [f"-Dplatforms={{each}}"]'
    return package(code, bases)


#: The rule, the idiom and the fault.
TWINS = {
    "a hook that dies": (
        "missing-return",
        method("cmake_args(self)", STOPS.format("die")),
        method("cmake_args(self)", STOPS.format("warn")),
    ),
    "a path that Spack formats": (
        "bad-format",
        recipe('spec.format_path("{spec}")'),
        recipe('mkdirp("{spec}")'),
    ),
    "braces to look for": (
        "bad-format",
        recipe('filter_file("{spec}", "a", "b")'),
        recipe('filter_file("a", "{spec}", "b")'),
    ),
    "an array for Meson": (
        "object-in-flag",
        listing("meson_args", "MesonPackage"),
        listing("cmake_args", "CMakePackage"),
    ),
    "a bundled copy": ("inverted-flag", inverted("BUILD_ZLIB"), inverted("WITH_ZLIB")),
    "a triplet": (
        "missing-comma",
        recipe('f("-DHOST=" + "arm" + "-linux-gnu")'),
        recipe('f("-L/opt" + "-lpng")'),
    ),
    "a value named as a variant": (
        "variant-name-as-value",
        recipe(FALLBACK.format("BACKEND")),
        recipe(FALLBACK.format("MPI")),
    ),
    "a noun for a verb": (
        "option-unlike-variant",
        sanitizing("SANITIZER"),
        sanitizing("SANITIZEE"),
    ),
    "a docstring": (
        "dropped-result",
        method("install(self, spec, prefix)", '"""--with-a is not needed"""'),
        method("install(self, spec, prefix)", 'pass\n"--with-a"'),
    ),
}


def rules_in(text, **keywords):
    return {each.rule for each in outcomes(text, **keywords) if isinstance(each, Finding)}


@cases(("rule", "idiom", "fault"), TWINS)
def test_only_the_fault_is_reported(rule, idiom, fault):
    assert rule not in rules_in(idiom)
    assert rule in rules_in(fault)


def test_a_recipe_may_override_the_flag_of_the_one_that_it_inherits():
    parent = package('def cmake_args(self):\n    return ["-DTESTS=OFF"]', name="Wave")
    override = 'def cmake_args(self):\n    return super().cmake_args() + ["-DTESTS=ON"]'
    heir = package(override, "Wave", top="from ..wave.package import Wave")
    assert "contradictory-flags" not in rules_in(heir, others={"wave": parent})
