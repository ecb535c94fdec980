from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import HookCall
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("wrong-hook-parameters", Severity.ERROR)
def wrong_hook_parameters(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A package's phases and a Builder's take different parameters, and copying mixes them up."""
    return reported(recipe, _faults(recipe, knowledge))


def _faults(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    for call in recipe.events(HookCall):
        if _fits(call):
            continue
        callbacks, decorators = knowledge.spack_api.callbacks, set(call.method.decorators)
        # Any other decorator may change what the method is given.
        if not decorators <= {"when", *callbacks}:
            continue
        if decorators.isdisjoint(callbacks) or not recipe.source.reads_attribute(call.name, "self"):
            message = f"{call.name} cannot take the arguments that Spack calls it with"
            yield Fault(call, message, f"Write def {call.name}({', '.join(call.parameters)})")


def _fits(call: HookCall) -> bool:
    signature, given = call.method.node.args, len(call.parameters)
    most = len(signature.posonlyargs) + len(signature.args)
    return most - len(signature.defaults) <= given and (given <= most or bool(signature.vararg))
