from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.edits import Replace, unsafe
from recipelint.model.events import AnyEvent, Call, Comparison, Indexing
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind, Value

_NAMES = ("compiler.name", "c.name", "cxx.name", "fortran.name")


@rule("old-compiler-name", Severity.WARNING)
def old_compiler_name(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Since Spack 1.0 a compiler has its package's name. Only a spec's `%intel` is translated."""
    return reported(recipe, () if recipe.is_legacy else _faults(recipe, knowledge))


def _names_held_against(recipe: SpackRecipe) -> Iterator[tuple[AnyEvent, Value, Value]]:
    """Each comparison and each look into a table, with the name and what it is held against."""
    for test in recipe.events(Comparison, "==", "in"):
        yield test, test.left, test.right
    for index in recipe.events(Indexing):
        if index.owner.kind is Kind.DICT:
            yield index, index.key, index.owner
    for call in recipe.events(Call, "get"):
        if call.receiver and call.receiver.kind is Kind.DICT and (key := call.argument(0)):
            yield call, key, call.receiver


def _faults(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    for test, name, others in _names_held_against(recipe):
        if name.kind is not Kind.SYMBOL or name.name not in _NAMES:
            continue
        values = [others] if test.name == "==" else [each.value for each in others.members()]
        words = [value.literal for value in values]
        names = knowledge.spack.compilers.items()
        if renamed := {old: new for new, old in names if old in words and new not in words}:
            old, new = next(iter(renamed.items()))
            yield Fault(
                test,
                f'a compiler is no longer named "{old}", so {test.code} misses it',
                f'Write "{new}", or test spec.satisfies("%{old}")',
                mend=unsafe(*(Replace(test.at, f'"{a}"', f'"{b}"') for a, b in renamed.items())),
            )
