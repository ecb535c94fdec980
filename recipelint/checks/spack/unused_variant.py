"""A variant that a user can set and that changes nothing in the build."""

import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe, Usage, Variant

#: A variant that only directives use stands out once this many, and this share, reach the build.
_SIBLINGS = 3
_SHARE = 0.7
_SWAYS_BUILD = ("patch", "resource", "provides", "extends", "variant", "build_system", "inherited")


@rule("unused-variant", Severity.WARNING)
def unused_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    own = [
        v for v in recipe.variants.values() if v.own and v.name not in ("build_system", "generator")
    ]
    switches = {each.switch for each in knowledge.spack.accelerators}
    inherited = [v for v in recipe.variants.values() if v.name in switches and not v.own]
    unread = [v for v in (*own, *inherited) if v.name not in recipe.read and not v.advisory]
    if not unread or not recipe.complete:
        return
    usage = recipe.surroundings.usage()
    for variant in unread:
        name = variant.name
        directives = usage.directives.get(name, ())
        if usage.open or name in usage.tested or len(variant.values or "..") == 1:
            continue
        if variant.own and not directives:
            if not recipe.surroundings.heirs_name(name) and not _spack_reads(name, knowledge):
                message = f"the variant {name} is declared, and nothing uses it"
                yield Finding(message, variant.at, "Pass it to the build, or remove it")
        elif finding := _only_in_directives(recipe, variant, usage, own, switches):
            yield finding


def _spack_reads(name: str, knowledge: Knowledge) -> bool:
    return any(
        each["name"] == name for base in knowledge.spack.bases.values() for each in base.variants
    )


def _only_in_directives(
    recipe: SpackRecipe, variant: Variant, usage: Usage, own: list[Variant], accelerators: set[str]
) -> Finding | None:
    name, build = variant.name, recipe.build
    directives = [d for d in usage.directives.get(name, ()) if variant.own or d[0] != "inherited"]
    if not build.calls or any(kind in _SWAYS_BUILD for kind, _ in directives):
        return None
    if variant.values != () or name.lower() in usage.words:
        return None
    needs = [spec for kind, spec in directives if kind == "depends_on"]
    # A variant that is handed on to a dependency has done its work.
    others = {each.name for each in build.dependencies if name not in each.when.axes}
    for spec in needs:
        dependency = re.split(r"[^\w-]", spec)[0]
        if re.search(rf"[+~]{re.escape(name)}\b", spec) or (
            dependency in others and re.search("[+~=]", spec)
        ):
            return None
    passed = sum(each.name in recipe.read for each in own)
    strong = variant.own and passed >= _SIBLINGS and passed >= _SHARE * len(own)
    severity = None if strong else Severity.NOTE
    fix = f"Pass the project's option for it, so that ~{name} also turns it off"
    if not needs and variant.own:
        return Finding(f"the variant {name} reaches no flag", variant.at, fix, severity=severity)
    needed = [each for each in build.dependencies if name in each.when.axes]
    linked = [
        each.name
        for each in needed
        if each.name not in others and (each.role is Role.HOST or each.name in accelerators)
    ]
    if not linked or usage.words.intersection(linked):
        return None
    message = f"+{name} adds a dependency on {linked[0]}, but no flag tells the build about it"
    return Finding(message, variant.at, fix, severity=severity)
