import ast
from collections.abc import Iterator, Sequence

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import Call
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind


@rule("wrong-arguments", Severity.ERROR)
def wrong_arguments(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A method of `env`, or a helper such as `self.define`, is called so that it raises."""
    return reported(recipe, _faults(recipe, knowledge))


def _faults(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    known = knowledge.spack_conventions.parameters
    for call in recipe.events(Call, *known):
        if _is_spacks(call) and (mismatch := _mismatch(call.node, known[call.name])):
            wanted = ", ".join(each.replace("=", "=...") for each in known[call.name])
            yield Fault(call, f"{call.name}() {mismatch}, so this call raises", f"Give it {wanted}")


def _is_spacks(call: Call) -> bool:
    owner = call.receiver and call.receiver.kind
    is_helper = owner is Kind.INSTANCE and call.function.kind is Kind.HELPER
    return (is_helper or owner is Kind.ENVIRONMENT) and not call.site.is_caught


def _mismatch(call: ast.Call, parameters: Sequence[str]) -> str:
    names = [each.removesuffix("=") for each in parameters]
    keywords = [each.arg for each in call.keywords]
    if unknown := next((each for each in keywords if each and each not in names), None):
        return f"takes no {unknown}="
    if None in keywords or ast.Starred in map(type, call.args):
        return ""
    if len(call.args) > len(names):
        return f"is given {len(call.args)} arguments, and takes at most {len(names)}"
    left = (each for each in parameters[len(call.args) :] if each not in keywords)
    return next((f"is given no {each}" for each in left if not each.endswith("=")), "")
