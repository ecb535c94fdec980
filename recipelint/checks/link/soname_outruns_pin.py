import re
from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import file_name
from recipelint.model.constraints import Numbers, allows, dotted, numbers
from recipelint.model.findings import Finding, Related, Severity

_DOTTED = re.compile(r"\d{1,9}(?:\.\d{1,9})+")


@rule("soname-outruns-pin", Severity.WARNING)
def soname_outruns_pin(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    package = built.package
    pin = next((each for each in package.run_exports if each.name == package.name), None)
    if pin is None or (package.installed and not built.builds):
        return
    for binary in filter(built.is_public, built.binaries):
        soname = file_name(binary.soname)
        if not (held := _version_in(soname, numbers(package.version))):
            continue
        following = dotted((*held[:-1], held[-1] + 1))
        if allows(pin.constraint, following, ""):
            finding = Finding(
                f"{soname} has the version in its name, but run_exports ({pin.name} "
                f"{pin.constraint or 'with no bound'}) lets {following} replace it",
                binary.at,
                f"Bound the pin with '{'.'.join('x' * len(held))}', as max_pin or upper_bound",
                (Related("what links it asks for this very name", binary.at),),
            )
            yield blamed(built, finding, words=[r"pin_subpackage\(.*\)", "run_exports"])
            return


def _version_in(soname: str, version: Numbers) -> Numbers:
    """A name with `1.0` in it may be one that never changes, so that does not count."""
    held = (numbers(found) for found in _DOTTED.findall(soname))
    return next((each for each in held if each == version[: len(each)] and any(each[1:])), ())
