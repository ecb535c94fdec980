from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.edits import Replace, unsafe
from recipelint.model.events import Comparison
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind

_NAMES = ("compiler.name", "c.name", "cxx.name", "fortran.name")


@rule("old-compiler-name", Severity.WARNING)
def old_compiler_name(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Since Spack 1.0 a compiler has its package's name. Only a spec's `%intel` is translated."""
    return reported(recipe, () if recipe.is_legacy else _compared(recipe, knowledge))


def _compared(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    for test in recipe.events(Comparison, "==", "in"):
        if test.left.kind is not Kind.SYMBOL or test.left.name not in _NAMES:
            continue
        values = (
            [test.right] if test.name == "==" else [each.value for each in test.right.members()]
        )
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
