import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.edits import Rewrite, safe
from recipelint.model.events import Call
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind

_SETTERS = ("set", "append_flags", "append_path", "prepend_path")
_NO_STRINGS = {Kind.VERSION: "a Version", Kind.NUMBER: "a number", Kind.BOOLEAN: "a boolean"}
#: These give another Version, and not its text.
_VERSION_FORM = re.compile(r"(.*\.)?version(\.(up_to\(\d\)|dotted|dashed|underscored|joined))+")
_ATTRIBUTES = {"libs": ".ld_flags", "headers": ".cpp_flags"}


@rule("object-in-environment", Severity.WARNING)
def object_in_environment(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return reported(recipe, _faults(recipe))


def _faults(recipe: SpackRecipe) -> Iterator[Fault]:
    for call in recipe.events(Call, *_SETTERS):
        if not (call.receiver and call.receiver.kind is Kind.ENVIRONMENT and call.arguments[1:]):
            continue
        variable, given = call.arguments[0].value.text, call.arguments[1]
        value, source, node = given.value, given.source, given.node
        lead = f"{variable or 'the variable'} is set to {source.label(node)}"
        is_version = value.kind is Kind.SYMBOL and _VERSION_FORM.fullmatch(value.name)
        if what := _NO_STRINGS.get(Kind.VERSION if is_version else value.kind):
            at = source.place(node)
            is_whole = node in call.node.args and node.lineno == node.end_lineno
            mend = safe(Rewrite(at, f"str({source.segment(node)})")) if is_whole else None
            # Older versions of Spack call str() themselves, on all but a path.
            may_be_taken = not (recipe.is_for_spack_1 or call.name.endswith("_path"))
            yield Fault(
                call,
                f"{lead}, {what}, where Spack wants a string",
                "Put str() round it",
                Severity.NOTE if may_be_taken else None,
                mend=mend,
            )
        elif value.kind is Kind.SYMBOL and (kind := value.name.rpartition(".")[2]) in _ATTRIBUTES:
            if value.name in recipe.variants:
                continue  # the value of a variant such as `libs`
            fix = f"Use its {_ATTRIBUTES[kind]}, or .joined() for the paths"
            yield Fault(call, f"{lead}, a list of files, where Spack wants a string", fix)
