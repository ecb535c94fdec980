from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._supplies import Supplies
from recipelint.knowledge import Knowledge
from recipelint.loader.allow_lists import excuses
from recipelint.model.conda import Builder
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.setups import Setup


@rule("unlisted-dll", Severity.WARNING)
def unlisted_dll(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """conda-forge makes a DLL that the builder cannot find an error."""
    build = setup.build
    if not (setup.has_conventions and setup.system == "win") or build.noarch:
        return
    if setup.recipe.builder is not Builder.CONDA_BUILD or not setup.recipe.stops_at_overlinking:
        return
    for name, dll in knowledge.conventions.unfound_dlls.items():
        runs = (knowledge.programs.named(each.program) for each in setup.invocations)
        is_linked = name in setup.in_host and any(each and each.best.name == name for each in runs)
        is_listed = any(excuses(each, dll.lower()) for each in build.allowed_missing)
        if is_linked and not is_listed and Supplies(setup.installed, knowledge).languages:
            yield Finding(
                f"compiled code needs {dll}, which conda-build's overlinking check does not find",
                build.at,
                f"Add '*/{dll}' to build/missing_dso_whitelist, for win",
                (Related(f"{name} is in host", setup.in_host[name].at),),
                setup.variants,
            )
