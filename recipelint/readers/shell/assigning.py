"""Assignments, and the builtins that declare, read and unset variables."""

import re
from collections.abc import Sequence

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER
from recipelint.model.places import Place
from recipelint.model.shell import Field, Piece, Pieces, marked_of
from recipelint.model.text import has_hole, is_literal
from recipelint.readers.shell import editing
from recipelint.readers.shell.expansion import Expander
from recipelint.readers.shell.paths import without
from recipelint.readers.shell.state import UNSET, State, Variable, unknown
from recipelint.readers.shell.syntax import Assign, Word
from recipelint.readers.shell.values import BLANKS, as_fields, kept_apart, select, split_fields

_RELAYED = re.compile(r'"?\$\{?\w+\}?"?(=|$)')
_KEYED = re.compile(r"\[([^\]]*)\]=")


class Assigner:
    def __init__(self, state: State, expander: Expander) -> None:
        self._state = state
        self._expander = expander

    def assign(self, assign: Assign, temporary: bool = False, local: bool = False) -> None:
        state, expander, name = self._state, self._expander, assign.name
        expander.purpose = name
        if isinstance(assign.value, Word):
            items: list[Field] = []
            value = tuple(
                structs.replace(p, is_split=False) if p.is_split else p
                for p in expander.value(assign.value)
            )
        else:
            value, items = (), list(kept_apart(expander.fields(assign.value)))
        expander.purpose = ""
        if local:
            self._make_local(name)
        if not isinstance(assign.value, Word):
            self._assign_list(assign, items)
        elif assign.subscript:
            self._assign_item(name, expander.text(assign.subscript), value, assign.at)
        else:
            before = state.get(name).pieces if assign.append else ()
            state.set(name, before + value, assign.at, temporary)

    def _assign_list(self, assign: Assign, items: list[Field]) -> None:
        state, name = self._state, assign.name
        old = state.get(name)
        kept = old.listed(assign.at) if assign.append else ()
        if not any(_KEYED.match(item.marked) for item in items):
            state.set_items(name, (*kept, *items), assign.at, old.keys and old.keys[: len(kept)])
            return
        state.set_items(name, kept, assign.at, old.keys and old.keys[: len(kept)])
        for item in items:
            if key := _KEYED.match(item.marked):
                self._assign_item(name, key[1], _after(item, key.end()), assign.at)

    def _assign_item(self, name: str, key: str | None, value: Pieces, at: Place) -> None:
        old = self._state.get(name)
        items, keys = list(old.listed(at)), old.keys
        if keys is None:
            index = self._expander.calculate(key, at)
        else:
            index = keys.index(key) if key in keys else None
            keys = keys if key in keys else (*keys, key or "")
        start = index if index is not None and 0 <= index < len(items) else len(items)
        items[start : start + 1] = as_fields(value, at)
        self._state.set_items(name, tuple(items), at, keys)

    def _make_local(self, name: str) -> None:
        state = self._state
        if state.frames and name not in state.frames[-1]:
            state.frames[-1][name] = state.stored(name)
            state.variables[name] = structs.replace(UNSET, exported=state.stored(name).exported)

    def declare(self, builtin: str, words: Sequence[Word | Assign]) -> None:
        state = self._state
        options = ""
        for word in words:
            local = builtin in ("local", "declare", "typeset") and "g" not in options
            names = []
            if isinstance(word, Assign):
                self._prepare(word.name, options, local and "A" in options)
                self.assign(word, local=local)
                names.append(word.name)
            for field in [] if isinstance(word, Assign) else self._expander.fields([word]):
                name, equals, _ = field.marked.partition("=")
                if name.startswith("-"):
                    options += name
                elif has_hole(name):
                    # A loop that passes settings on to tools makes upper-case names only.
                    relays = (
                        builtin == "export"
                        and isinstance(word, Word)
                        and _RELAYED.match(word.source)
                    )
                    state.has_unknown_exports = True
                    reason = f"{builtin} sets a variable whose name is not known"
                    state.gap(reason, word.at, not relays)
                elif name.isidentifier():
                    self._prepare(name, options, local)
                    if equals:
                        self.assign_field(field)
                    names.append(name)
            for name in names if builtin == "export" or "x" in options else ():
                state.export(name, "n" not in options)

    def assign_field(self, field: Field) -> str:
        """Carry out a `NAME=value` that is an argument, and return the name."""
        name = field.marked.partition("=")[0]
        self._state.set(name, _after(field, len(name) + 1), field.at)
        return name

    def _prepare(self, name: str, options: str, local: bool) -> None:
        if local:
            self._make_local(name)
        if "A" in options and self._state.stored(name).keys is None:
            self._state.variables[name] = Variable(items=(), keys=())

    def unset(self, words: Sequence[Field]) -> None:
        state = self._state
        for word in words:
            if has_hole(word.marked):
                state.trace.blind = True
            elif word.marked.isidentifier():
                old = state.stored(word.marked)
                is_set = without(old.is_set, state.when)
                items = old.items and select(state.when, (), old.items)
                kept = Variable(select(state.when, (), old.pieces), is_set, old.exported, items)
                state.variables[word.marked] = UNSET if is_set is NEVER else kept

    def read(self, builtin: str, words: Sequence[Field], given: Pieces | None) -> None:
        """`read` and `mapfile`. Only a known line is split; anything else is a hole."""
        state = self._state
        options = "".join(word.marked for word in words if word.marked.startswith("-"))
        names = [word for word in words if word.marked.isidentifier()]
        text = marked_of(given or ()).removesuffix("\n")
        known = (
            builtin == "read"
            and given is not None
            and all(piece.when is ALWAYS for piece in given)
            and is_literal(text)
            and not re.search(r"[\n\\]", text)
            and not options.strip("-ra")
        )
        ifs = state.get("IFS")
        separators = BLANKS if ifs.is_set is NEVER else marked_of(ifs.pieces)
        for index, name in enumerate(names):
            pieces = (Piece(text, name.at),) if known else unknown(f"${name.marked}", name.at)
            fields = split_fields(pieces, separators, name.at)
            if builtin != "read" or "a" in options:
                state.set_items(name.marked, tuple(fields), name.at)
                continue
            if known:
                rest = fields[index:] if name is names[-1] else fields[index : index + 1]
                pieces = (Piece(separators[:1].join(field.marked for field in rest), name.at),)
            state.set(name.marked, pieces, name.at)


def _after(field: Field, start: int) -> Pieces:
    return editing.splice(field.pieces, [(0, start)], ())
