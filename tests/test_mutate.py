"""Rewritten code does what the original does, until a mutant is switched on."""

from scripts.mutants import Rewriter, Switchboard

SOURCE = """
def fits(sizes, most, strict):
    if strict and not sizes:
        return "empty"
    return all(size <= most for size in sizes) or ""
"""
CALLS = [([], 1, True), ([], 1, False), ([1], 1, True), ([1, 2], 1, True)]


def rewritten():
    board = Switchboard()
    names = {"_switchboard": board}
    exec(compile(Rewriter("fits.py", board).rewrite(SOURCE), "fits.py", "exec"), names)
    return board, lambda calls: [names["fits"](*arguments) for arguments in calls]


def test_each_mutant_changes_a_result_and_none_is_on_at_first():
    board, results = rewritten()
    right = results(CALLS)
    assert right == ["empty", True, True, ""]
    assert len(board.mutants) == 6
    for board.active in range(6):
        assert results(CALLS) != right, board.mutants[board.active]


def test_only_the_mutants_that_a_call_could_notice_are_noted():
    board, results = rewritten()
    results(CALLS[:1])
    assert [board.mutants[number].change for number in board.infected] == [
        "`strict and (not sizes)` is always False"
    ]
