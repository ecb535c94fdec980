"""Refuses a rendered recipe with a list where a mapping belongs, or the reverse, as builders do.

What such a part holds would otherwise go unread. Checked against conda-build 26 and rattler-build
0.63.
"""

from collections.abc import Iterable, Iterator

from recipelint.model.conda import Builder
from recipelint.model.places import Malformed
from recipelint.model.text import is_literal
from recipelint.readers.conda.nodes import Key, Node, Scalar, child, items, key_of

_LISTS = ("build", "host", "run", "run_constrained", "run_constraints")
_TAKING_NO_IF = (
    ("build", "script"),
    ("build", "script", "content"),
    *(("requirements", name) for name in _LISTS),
)
#: What is wrong, and the text to point at.
_Misfit = tuple[str, Scalar | None]


def refuse_misshapen(path: str, document: Node, builder: Builder) -> None:
    for reason, written in _misfits(document, builder is Builder.CONDA_BUILD):
        if written:
            raise Malformed(path, reason, written.line)


def refuse_undashed_if(path: str, owners: Iterable[Node]) -> None:
    """For a recipe.yaml as it is written, with its outputs. `source` does take such an `if`."""
    for owner in owners:
        for keys in _TAKING_NO_IF:
            if written := key_of(child(owner, *keys), "if"):
                reason = f"an if under {keys[-1]} must be an item of a list, with a dash before it"
                raise Malformed(path, reason, written.line)


def _misfits(document: Node, is_meta_yaml: bool) -> Iterator[_Misfit]:
    outputs = child(document, "outputs")
    if isinstance(outputs, dict):
        yield "outputs must be a list, with a dash before each", key_of(document, "outputs")
    for owner in (document, *items(outputs)):
        # In a meta.yaml an output's requirements may be a plain list.
        takes_list = is_meta_yaml and owner is not document
        for name in ("build",) if takes_list else ("build", "requirements"):
            section = child(owner, name)
            is_text = isinstance(section, Scalar) and is_literal(section.text)
            if is_text or (isinstance(section, list) and section):
                yield f"{name} must be a mapping, whose keys have no dash", key_of(owner, name)
        for name in _LISTS:
            listed = child(owner, "requirements", name)
            # conda-build takes the keys of a mapping for the requirements.
            if isinstance(listed, list) or not is_meta_yaml:
                yield from _mappings_in(listed, "a requirement")
        if is_meta_yaml:
            yield from _mappings_in(child(owner, "build", "script"), "a line of the script")


def _mappings_in(listed: Node | None, what: str) -> Iterator[_Misfit]:
    for item in items(listed):
        key = next(iter(item), None) if isinstance(item, dict) else None
        if isinstance(key, Key):
            yield f"`{key}:` starts a mapping, where {what} belongs", key.written
