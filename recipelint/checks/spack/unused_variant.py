"""A variant that a user can set and that changes nothing in the build."""

import ast
import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.spack import Spack
from recipelint.knowledge.switch_words import SwitchWords
from recipelint.model.axes import switch_axis
from recipelint.model.builds import Role
from recipelint.model.conditions import NEVER, ON, is_on
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag, State
from recipelint.model.spack import SpackRecipe, Variant

#: A variant that only directives use stands out once this many, and this share, reach the build.
_SIBLINGS = 3
_SHARE = 0.7
_SWAYS_BUILD = ("patch", "resource", "provides", "extends", "variant", "build_system")


@rule("unused-variant", Severity.WARNING)
def unused_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    own = [
        v for v in recipe.variants.values() if v.own and v.name not in ("build_system", "generator")
    ]
    switches = {each.switch for each in knowledge.spack.accelerators}
    inherited = [v for v in recipe.variants.values() if v.name in switches and not v.own]
    unread = [v for v in (*own, *inherited) if v.name not in recipe.read]
    unread = [v for v in unread if not (v.own and _is_advisory(recipe, v, knowledge))]
    if not unread or not recipe.complete:
        return
    around = recipe.surroundings
    usage = around.usage()
    for variant in unread:
        name = variant.name
        if usage.open or name in usage.tested or len(variant.values or "..") == 1:
            continue
        if variant.own and not around.directives(name):
            is_for_others = around.heirs_name(name) or around.dependents_test(name)
            if not is_for_others and not _spack_reads(name, knowledge):
                unused = f"the variant {name} is declared, and nothing uses it"
                yield Finding(unused, variant.at, "Pass it to the build, or remove it")
        elif flag := _hard_coded(recipe, variant, knowledge.chain.names.words):
            message = f"{flag} is passed whether the variant {name} is on or off"
            fix = f"Make it follow {name}, or remove the variant"
            yield Finding(message, variant.at, fix, (Related("it is passed here", flag.at),))
        elif verdict := _only_in_directives(recipe, variant, knowledge.spack):
            message, is_feature = verdict
            passed = sum(each.name in recipe.read for each in own)
            strong = (
                is_feature and variant.own and passed >= _SIBLINGS and passed >= _SHARE * len(own)
            )
            fix = f"Pass the project's option for it, so that ~{name} also turns it off"
            yield Finding(message, variant.at, fix, severity=None if strong else Severity.NOTE)


def _is_advisory(recipe: SpackRecipe, variant: Variant, knowledge: Knowledge) -> bool:
    """Whether it is there for the solver or for others, and not for the build."""
    description = variant.description.lower()
    if variant.is_sticky or any(word in description for word in knowledge.spack_api.advisory_words):
        return True
    # A package that cannot be built only describes one that is installed already.
    has_code = next(filter(None, (cls.own_value("has_code") for cls in recipe.cls.lineage)), None)
    if has_code and has_code.constant is False:
        return True
    return any(_always_refuses(method.node) for method in recipe.cls.functions)


def _always_refuses(method: ast.AST) -> bool:
    match method:
        case ast.FunctionDef(body=[*_, ast.Raise(exc=ast.Call(func=ast.Name("InstallError")))]):
            return not any(isinstance(node, ast.Return) for node in ast.walk(method))
    return False


def _spack_reads(name: str, knowledge: Knowledge) -> bool:
    return any(
        each["name"] == name for base in knowledge.spack.bases.values() for each in base.variants
    )


def _hard_coded(recipe: SpackRecipe, variant: Variant, words: SwitchWords) -> Flag | None:
    """The one setting of the option that has a switch's name."""
    if variant.values != () or not variant.own:
        return None
    build, core, on = recipe.build, words.core(variant.name).subject, is_on(variant.name)
    named = [flag for flag in build.flags if words.core(flag.option, build.name).subject == core]
    if len({flag.text for flag in named}) != 1 or not named[0].text.literal:
        return None
    # `py-x` may build the bindings that `x +python` asks for.
    if any(build.name in spec for _, spec in recipe.surroundings.directives(variant.name)):
        return None
    flag = named[0]
    is_free = build.label(flag.when & on) and build.label(flag.when & ~on)
    return flag if flag.state is not State.UNKNOWN and is_free else None


def _only_in_directives(
    recipe: SpackRecipe, variant: Variant, spack: Spack
) -> tuple[str, bool] | None:
    """What to say of a switch that no method reads, and whether it looks like a build option."""
    name, build, usage = variant.name, recipe.build, recipe.surroundings.usage()
    if not build.calls or variant.values != () or name.lower() in usage.words:
        return None
    directives = recipe.surroundings.directives(name)
    if any(kind in _SWAYS_BUILD for kind, _ in directives):
        return None
    needs = [spec for kind, spec in directives if kind == "depends_on"]
    if not needs and variant.own:
        is_free = build.space.possible(is_on(name)) and build.space.possible(~is_on(name))
        return (f"the variant {name} changes no build option", True) if is_free else None
    axis = switch_axis(name)
    added = [each for each in build.dependencies if axis in each.when.axes]
    anyway = {each.name for each in build.dependencies if axis not in each.when.axes}
    if any(_hands_on(name, spec, anyway) for spec in needs):
        return None
    # With dependencies on both sides, it chooses between them.
    if {each.name for each in added if each.when.given({axis: ON}) is NEVER} - anyway:
        return None
    toolkits = [each.switch for each in spack.accelerators]
    linked = [each.name for each in added if each.role is Role.HOST or each.name in toolkits]
    linked = [each for each in linked if each not in anyway and each not in spack.programs]
    if not linked or usage.words.intersection(linked):
        return None
    namesake = next((each for each in linked if name.lower() in each), None)
    needed = namesake or linked[0]
    message = f"+{name} adds a dependency on {needed}, but no flag tells the build about it"
    # A Python module is most often only imported, once the package runs.
    is_library = bool(namesake) and not needed.startswith("py-")
    # A comment on it among the flags most often says why there is none.
    return message, is_library and name.lower() not in usage.remarks


def _hands_on(name: str, spec: str, needed_anyway: set[str]) -> bool:
    """Whether a `depends_on` passes the variant's choice to a dependency."""
    if re.search(rf"[+~]{re.escape(name)}\b", spec):
        return True
    return re.split(r"[^\w-]", spec)[0] in needed_anyway and bool(re.search("[+~=]", spec))
