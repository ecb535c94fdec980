import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe

_STUBS = r"[^\s,;:]*/stubs(?![\w.-])"
_SEARCHED = re.compile(
    rf"(?:-rpath(?!-link)[,= ]|rpath_arg\}}|-Wl,-R,?){_STUBS}"
    rf"|^(?:-D\w*RPATH\b|LD_RUN_PATH=).*{_STUBS}"
)


@rule("stub-in-rpath", Severity.WARNING)
def stub_in_rpath(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A link-time stub on the run-time search path can load instead of the driver."""
    flags = (*recipe.build.flags, *recipe.build_environment)
    built = (f for f in flags if "/stubs" in f.text.marked and _SEARCHED.search(str(f)))
    run = (f for f in recipe.run_environment if re.match(rf"LD_LIBRARY_PATH=.*{_STUBS}", str(f)))
    for flag in (*built, *run):
        if label := recipe.build.label(flag.when):
            message = f"{flag} puts a folder of link-time stubs on the run-time search path"
            fix = "Pass that folder with -L or -rpath-link only"
            yield Finding(message, flag.at, fix, variants=(label,))
