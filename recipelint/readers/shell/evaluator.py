"""Follows a script's control flow. A statement's result is the condition that it succeeds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from msgspec import Struct, structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition, opaque
from recipelint.model.shell import Field, Piece, Pieces, Skip, undecided
from recipelint.model.text import has_hole
from recipelint.readers.shell import syntax as sh
from recipelint.readers.shell.deciding import Decider
from recipelint.readers.shell.expansion import Expander
from recipelint.readers.shell.paths import both, either, without
from recipelint.readers.shell.state import OverLimit, State, unknown

MAX_DEPTH = 20


class Exit(Struct):
    """The paths that left a script, function or loop early, and those on which it succeeded."""

    taken: Condition = NEVER
    succeeded: Condition = NEVER


class Evaluator:
    def __init__(self, state: State) -> None:
        self.state = state
        self.expander = Expander(state, self._capture)
        self.decider = Decider(state, self.expander)
        self.functions: dict[str, sh.Statement] = {}
        #: Where `exit`, `return`, `break` and `continue` lead, innermost last.
        self.exits: dict[str, list[Exit]] = {"exit": [], "return": [], "break": [], "continue": []}
        #: Whether a status is being asked for. Otherwise programs are taken to succeed.
        self.testing = False
        self.piped: Pieces | None = None
        #: How many tests have led to the statement being run.
        self.branches = 0
        self._depth = 0

    def simple(self, command: sh.Simple) -> Condition:
        raise NotImplementedError

    def run(self, statement: sh.Statement) -> Condition:
        state = self.state
        if state.when is NEVER:
            return NEVER
        state.spend(4)
        match statement:
            case sh.Simple():
                return self.simple(statement)
            case sh.Block():
                status = ALWAYS
                for inner in statement.statements:
                    status = self.run(inner)
                return status
            case sh.Conditional():
                return self.decider.conditional(statement.expression)
            case sh.Calculation():
                source = statement.expression.source
                number = self.expander.number(statement.expression)
                if number is None:
                    return opaque(f"(({source})) on line {statement.at.line}")
                return ALWAYS if number or not statement.expression.parts else NEVER
            case sh.If():
                return self._if(statement.arms)
            case sh.Chain():
                return self._chain(statement)
            case sh.Case():
                return self._case(statement)
            case sh.For() | sh.While():
                with self.catching("break"):
                    self._for(statement) if isinstance(statement, sh.For) else self._while(
                        statement
                    )
                return ALWAYS
            case sh.Negation():
                return ~self._test(statement.body)
            case sh.Subshell():
                return self.in_subshell(partial(self.run, statement.body))
            case sh.Pipeline():
                return self._pipeline(statement.stages)
            case sh.Redirected():
                with self.listening():
                    return self.run(statement.body)
            case sh.Function():
                self.functions[statement.name] = statement.body
                return ALWAYS

    def under(self, condition: Condition, action: Callable[[], Condition]) -> Condition:
        """Act on the paths where the condition holds. The result is false on the others."""
        state = self.state
        entry = state.when
        inside = state.when = both(entry, condition)
        if inside is NEVER:
            state.when = entry
            return NEVER
        state.spend(0 if inside is ALWAYS else 100)
        status = action()
        same = state.when == inside
        state.when = entry if same else either(without(entry, condition), state.when)
        return both(condition, status)

    @contextmanager
    def catching(self, kind: str) -> Iterator[Exit]:
        left = Exit()
        self._depth += kind == "return"
        if self._depth > MAX_DEPTH:
            raise OverLimit(f"{MAX_DEPTH} functions and scripts within one another")
        self.exits[kind].append(left)
        yield left
        self.exits[kind].pop()
        self._depth -= kind == "return"
        self.state.when = either(self.state.when, left.taken)

    def returning(self, kind: str, action: Callable[[], Condition]) -> Condition:
        with self.catching(kind) as left:
            status = action()
        return self.state.seen_here(either(without(status, left.taken), left.succeeded))

    def in_subshell(self, action: Callable[[], Condition]) -> Condition:
        outer = self.exits, self.functions
        self.exits, self.functions = {kind: [] for kind in self.exits}, dict(self.functions)
        with self.state.subshell():
            status = self.returning("exit", partial(self.returning, "return", action))
        self.exits, self.functions = outer
        return status

    @contextmanager
    def listening(self) -> Iterator[list[Piece]]:
        heard: list[Piece] = []
        outer, self.state.output = self.state.output, heard
        yield heard
        self.state.output = outer

    def _capture(self, body: sh.Block) -> Pieces | None:
        outer = self.state.at, self.expander.purpose
        with self.listening() as heard:
            self.in_subshell(partial(self.run, body))
        self.state.at, self.expander.purpose = outer
        if any(piece.marked == UNHEARD for piece in heard):
            return None
        while heard and heard[-1].marked.endswith("\n"):
            last = heard.pop()
            heard += (
                [structs.replace(last, marked=text)] if (text := last.marked.rstrip("\n")) else []
            )
        return tuple(
            structs.replace(piece, when=self.state.seen_here(piece.when)) for piece in heard
        )

    def _pipeline(self, stages: Sequence[sh.Statement]) -> Condition:
        for stage in stages[:-1]:
            with self.listening() as heard:
                self.in_subshell(partial(self.run, stage))
            self.piped = None if any(piece.marked == UNHEARD for piece in heard) else tuple(heard)
        status = self.in_subshell(partial(self.run, stages[-1]))
        self.piped = None
        return status

    def _test(self, statement: sh.Statement) -> Condition:
        outer, self.testing = self.testing, True
        status = self._tolerating(True, statement)
        self.testing = outer
        return self.state.seen_here(status)

    def _tolerating(self, tolerates: bool, statement: sh.Statement) -> Condition:
        outer = self.state.tolerates_failure
        self.state.tolerates_failure = outer or tolerates
        status = self.run(statement)
        self.state.tolerates_failure = outer
        return status

    def _branch(self, condition: Condition, body: sh.Block, first_test: int) -> Condition:
        if condition is NEVER:
            trace = self.state.trace
            trace.skips.append(Skip(tuple(trace.tests[first_test:][:20]), body.mentions))
        outer, self.testing = self.testing, self.testing and bool(self.state.frames)
        self.branches += 1
        status = self.under(condition, partial(self.run, body))
        self.branches -= 1
        self.testing = outer
        return status

    def _if(self, arms: Sequence[tuple[sh.Block | None, sh.Block]]) -> Condition:
        tests = self.state.trace.tests
        undecided, status, first_test = ALWAYS, NEVER, len(tests)
        for test, body in arms:
            holds = undecided
            if test and undecided is not NEVER:
                first_test = len(tests)
                holds = self.under(undecided, partial(self._test, test))
            last_test = len(tests)
            status = either(status, self._branch(holds, body, first_test))
            if holds is ALWAYS:
                deciding = tuple(tests[first_test:last_test])
                later = arms[arms.index((test, body)) + 1 :]
                self.state.trace.skips += [Skip(deciding, other.mentions) for _, other in later]
                return status
            undecided = without(undecided, holds)
        return either(status, undecided)

    def _chain(self, chain: sh.Chain) -> Condition:
        first_test = len(self.state.trace.tests)
        fallbacks = (i for i, (sign, body) in enumerate(chain.rest) if _is_fallback(sign, body))
        last_fallback = max(fallbacks, default=-1)
        status = self.state.seen_here(self._tolerating(last_fallback >= 0, chain.first))
        for index, (operator, body) in enumerate(chain.rest):
            condition = status if operator == "&&" else ~status
            outer = self.testing
            self.branches += 1
            ran = self.under(condition, partial(self._tolerating, index < last_fallback, body))
            self.branches -= 1
            if condition is NEVER and not outer:
                self._branch(NEVER, body, first_test)
            status = ran if operator == "&&" else either(status, ran)
        return status

    def _case(self, case: sh.Case) -> Condition:
        self.expander.purpose = "=="
        subject = self.expander.value(case.subject)
        self.expander.purpose = ""
        unmatched, falling, status = ALWAYS, NEVER, NEVER
        for arm in case.arms:
            first_test, matches = len(self.state.trace.tests), NEVER
            for pattern in arm.patterns:
                test = sh.Primary("==", (case.subject, pattern))
                values = subject, self.expander.value(pattern)
                matches = either(matches, self.decider.primary(test, values, "case"))
            entered = either(both(unmatched, matches), falling)
            status = either(status, self._branch(entered, arm.body, first_test))
            falling = entered if arm.terminator == ";&" else NEVER
            unmatched = unmatched if arm.terminator == ";;&" else without(unmatched, entered)
        return either(status, unmatched)

    def _iteration(self, body: sh.Block) -> Condition:
        with self.catching("continue"):
            return self.run(body)

    def _for(self, loop: sh.For) -> None:
        state, name = self.state, loop.variable.source
        items = state.positional if loop.items is None else self.expander.fields(loop.items)

        def once(pieces: Pieces) -> Condition:
            state.set(name, pieces, loop.variable.at)
            return self._iteration(loop.body)

        for item in items:
            if _is_open_ended(item):
                pieces = item.pieces if has_hole(item.marked) else unknown(item.marked, item.at)
                some = both(item.when, undecided(f"{item.marked} lists something"))
                self._any_number_of_times(some, partial(once, pieces))
            else:
                self.under(item.when, partial(once, item.pieces))

    def _while(self, loop: sh.While) -> None:
        while True:
            holds = ~self._test(loop.test) if loop.until else self._test(loop.test)
            if holds is not ALWAYS or self.state.when is NEVER:
                self._any_number_of_times(holds, partial(self._iteration, loop.body))
                return
            before, first = self.state.when, len(self.state.trace.commands)
            self._iteration(loop.body)
            if loop.step:
                self.run(loop.step)
            # A loop that sleeps is waiting for something outside the script.
            waits = any(c.words[0].marked == "sleep" for c in self.state.trace.commands[first:])
            if waits or self.state.when != before:
                return

    def _any_number_of_times(self, condition: Condition, action: Callable[[], Condition]) -> None:
        """One round shows which flags a loop adds, but not what it counts up to."""
        state = self.state
        first = len(state.trace.assignments)
        self.under(condition, action)
        for assignment in state.trace.assignments[first:]:
            if len(assignment.new) == 1 and assignment.new[0].marked.isdigit():
                state.set(assignment.name, unknown("a count", assignment.at), assignment.at)


#: The text of a piece that stands for output which is not known.
UNHEARD = "\0?"


def _is_fallback(operator: str, body: sh.Block) -> bool:
    return operator == "||" and not any(m.text in ("exit", "false") for m in body.mentions)


def _is_open_ended(item: Field) -> bool:
    bare = "".join(piece.marked for piece in item.pieces if not piece.quoted)
    return has_hole(bare) or "*" in bare or "?" in bare
