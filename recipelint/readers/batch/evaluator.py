"""Follows a batch file's control flow: blocks, tests, loops, jumps and subroutines."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec import structs

from recipelint.model.circumstances import circumstance
from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.places import Place
from recipelint.model.shell import Field, Pieces, Skip
from recipelint.model.text import has_hole, is_literal, show
from recipelint.readers.batch import statuses
from recipelint.readers.batch import syntax as bat
from recipelint.readers.batch.deciding import decide
from recipelint.readers.batch.expansion import Expander, requoted, words_of
from recipelint.readers.shell.commands import Shell
from recipelint.readers.shell.paths import either
from recipelint.readers.shell.state import OverLimit, Variable, unknown

MAX_JUMPS_BACK = 100


class Evaluator:
    """The shell keeps the variables and the paths, and runs the scripts that are handed to it."""

    def __init__(self, shell: Shell) -> None:
        self.shell, self.state = shell, shell.state
        self.expander = Expander(shell.state)
        self.script: bat.Batch | None = None
        #: How many blocks are open, which cmd has read whole and runs to their end.
        self.blocks = 0
        #: The last of the recipe's batch files that was started without `call`, and where.
        self.handed_over: tuple[str, Place] | None = None
        #: The paths that have jumped to each label, and wait for the reader to get there.
        self._waiting: dict[int, Condition] = {}
        #: What each `setlocal` has saved.
        self._locals: list[tuple[dict[str, Variable], bool]] = []

    def simple(self, command: bat.Simple) -> Condition:
        raise NotImplementedError

    def call(self, script: bat.Batch, start: int, arguments: Sequence[Field]) -> Condition:
        """A file or a subroutine."""
        state, expander = self.state, self.expander
        if script.contents not in state.trace.scripts:
            state.trace.scripts.append(script.contents)
        if script.statements is None:
            state.gap("the script does not parse", script.contents.faults[-1].at, True)
            return ALWAYS
        outer = self.script, self._waiting, expander.arguments
        read = expander.before, expander.ran_before
        self.script, self._waiting, expander.arguments = script, {}, arguments
        depth = len(self._locals)
        self.shell.returning("return", partial(self._run_from, script.statements, start))
        while len(self._locals) > depth:
            self.end_local()
        self.script, self._waiting, expander.arguments = outer
        expander.before, expander.ran_before = read
        return ALWAYS

    def _run_from(self, statements: Sequence[bat.Statement], start: int) -> Condition:
        state = self.state
        for _ in range(MAX_JUMPS_BACK):
            state.spend(len(statements) // 10)
            for position in range(start, len(statements)):
                state.when = either(state.when, self._waiting.pop(position, NEVER))
                self.expander.before, self.expander.ran_before = {}, len(state.trace.commands)
                self._run(statements[position])
                started, self.handed_over = self.handed_over, None
                # Under an `if`, it may be meant to take the place of the rest.
                is_plain = isinstance(statements[position], bat.Simple)
                if started and is_plain and statuses.has_work(statements[position + 1 :]):
                    state.trace.uncalled.append(started)
            # A loop that may or may not go round again has shown all that it does.
            if state.when is not NEVER or not self._waiting or self.shell.has_left():
                for when in self._waiting.values():
                    state.when = either(state.when, when)
                return ALWAYS
            start = min(self._waiting)
        raise OverLimit(f"{MAX_JUMPS_BACK} jumps back")

    def goto(self, label: str) -> None:
        state = self.state
        position = self.script.labels.get(label) if self.script else None
        if position is not None:
            self._waiting[position] = either(self._waiting.get(position, NEVER), state.when)
            state.when = NEVER
            return
        if label != "eof":
            self.lacks_label(label)
        self.shell.leave("return", ())

    def lacks_label(self, label: str) -> None:
        """Under a test, such a jump is mostly the way out after a failure, and works as one."""
        state = self.state
        if not is_literal(label):
            state.gap(f"the label {show(label)} is not known until the build", state.at)
        elif state.when is ALWAYS:
            state.trace.missing_labels.append((label, state.at))

    def set_local(self) -> None:
        self.state.spend(len(self.state.variables) // 20)
        self._locals.append((dict(self.state.variables), self.expander.is_delayed))

    def end_local(self) -> None:
        state = self.state
        if self._locals and state.when is ALWAYS:
            for name in state.assigned:
                self.expander.before.setdefault(name, state.stored(name))
            state.variables, self.expander.is_delayed = self._locals[-1]
        del self._locals[-1:]

    def _run(self, statement: bat.Statement) -> Condition:
        if self.state.when is NEVER:
            return NEVER
        self.state.spend(4)
        match statement:
            case bat.Simple():
                return self.simple(statement)
            case bat.Block():
                self.blocks += len(statement.statements) > 1
                status = [ALWAYS, *map(self._run, statement.statements)][-1]
                self.blocks -= len(statement.statements) > 1
                return status
            case bat.Chain():
                return self._chain(statement)
            case bat.If():
                self._if(statement)
            case bat.For():
                self._for(statement)
        return ALWAYS

    def _chain(self, chain: bat.Chain) -> Condition:
        state, right = self.state, partial(self._run, chain.right)
        outer = state.tolerates_failure
        state.tolerates_failure |= chain.operator == "||" and not statuses.leaves(chain.right)
        status = self._run(chain.left)
        state.tolerates_failure = outer
        if chain.operator in ("||", "&&"):
            self.expander.note_status_read()
        if chain.operator == "||":
            self._note_excuse(chain.right)
            return either(status, self.shell.under(~status, right))
        return self.shell.under(status if chain.operator == "&&" else ALWAYS, right)

    def _note_excuse(self, on_failure: bat.Statement) -> None:
        trace = self.state.trace
        if trace.commands and (at := statuses.success(on_failure)):
            trace.status_excused[trace.commands[-1].at] = at

    def _if(self, test: bat.If) -> None:
        shell, trace = self.shell, self.state.trace
        first = len(trace.tests)
        holds = self.state.seen_here(decide(test, self.expander, shell.decider, self.state))
        deciding = tuple(trace.tests[first:])
        holds = ~holds if test.is_negated else holds
        for arm, condition in ((test.then, holds), (test.otherwise, ~holds)):
            if arm and condition is NEVER:
                trace.skips.append(Skip(deciding, arm.mentions))
                if statuses.asks_for_status(test):
                    self._note_excuse(arm)
            elif arm:
                shell.branches += bool(deciding)
                shell.under(condition, partial(self._run, arm))
                shell.branches -= bool(deciding)

    def _for(self, loop: bat.For) -> None:
        listed = self.expander.pieces(loop.items)
        words = words_of(listed, loop.at, " \t,;")
        self.state.use(listed)

        def once(value: Pieces) -> Condition:
            self.expander.loop_values[loop.name] = value
            return self._run(loop.body)

        something = unknown(f"%%{loop.name}", loop.at)
        if loop.kind == "f":
            # cygpath only spells a path another way.
            path = words[-1].pieces if words[1:] and "cygpath" in words[0].marked else something
            once(tuple(structs.replace(p, marked=p.marked.strip("'"), quoted=False) for p in path))
        elif loop.kind or any(has_hole(w.marked) or re.search("[*?]", w.marked) for w in words):
            some = circumstance(f"the loop on line {loop.at.line} lists something")
            self.shell.under(some, partial(once, something))
        else:
            for word in words:
                self.shell.under(word.when, partial(once, requoted(word)))
        self.expander.loop_values.pop(loop.name, None)
