"""Says why a branch was not taken."""

from recipelint.model.conditions import ALWAYS, NEVER
from recipelint.model.shell import Mention, Skip, Test, Trace
from recipelint.model.text import show


def deciding_tests(trace: Trace, wanted: set[Mention]) -> list[Test]:
    """The tests that kept the script from each branch that holds a wanted mention."""
    return [
        test
        for skip in trace.skips
        if not wanted.isdisjoint(skip.mentions)
        for test in _deciding(skip)
    ]


def _deciding(skip: Skip) -> list[Test]:
    failed = [test for test in skip.tests if test.outcome is NEVER]
    return failed or [test for test in skip.tests if test.outcome is ALWAYS]


def why(test: Test, trace: Trace) -> str:
    """As in "`-n "$CUDA_HOME"` is false, since nothing sets CUDA_HOME"."""
    verdict = f"`{test.source}` is {'true' if test.outcome is ALWAYS else 'false'}"
    if test.problem:
        return f"{verdict}: {test.problem}"
    unset = {read.name for read in trace.unset_reads} | {
        n for n, v in trace.inputs.items() if v is None
    }
    values = [
        f"nothing sets {operand.variable}"
        if not operand.value and operand.variable in unset
        else f"{operand.variable} is {show(operand.value or '') or 'empty'}"
        for operand in test.operands
        if operand.variable
    ]
    return f"{verdict}, since {' and '.join(values)}" if values else verdict
