"""Which variants of a recipe are built, and in which steps."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, product

from msgspec import structs

from recipelint.model.conda import Selector
from recipelint.readers.conda.matrices import Value, label
from recipelint.readers.conda.outputs import Step
from recipelint.readers.conda.variants import Variant

MAX_VARIANTS_TRIED = 300
_KEYS_OF = {"py": "python", "py2k": "python", "py27": "python", "np": "numpy"}

Planned = list[tuple[Variant, list[Step]]]
#: The steps of a variant; with False, as if nothing were skipped.
Steps = Callable[[Variant, bool], list[Step]]


def as_rendered(variants: Sequence[Variant], steps_of: Steps) -> Planned:
    """A variant file is written only for what is built. If all of it seems skipped, then the
    test rests on a key of the channel's pinning that the file leaves out."""
    planned = [(variant, steps_of(variant, True)) for variant in variants]
    built = {variant.file for variant, steps in planned if steps}
    return [(v, steps if v.file in built else steps_of(v, False)) for v, steps in planned]


def as_assumed(variants: Sequence[Variant], steps_of: Steps) -> Planned:
    """A noarch package is built once, and not on Windows."""
    return [
        (each, [step for step in steps_of(each, True) if not step.noarch or each.system != "win"])
        for each in variants
    ]


def on_linux(variant: Variant) -> Variant:
    platforms = dict.fromkeys(("target_platform", "build_platform"), "linux-64")
    values = {**variant.values, **platforms}
    return structs.replace(
        variant, name=f"{variant.name}_on_linux_64", values=values, is_built=False
    )


def values_to_try(
    selectors: Iterable[Selector],
    alternatives: Mapping[str, Sequence[str]],
    platform_names: Collection[str],
) -> dict[str, list[str]]:
    """For each name that a skip may rest on, the usual values and those it is compared with."""
    found: dict[str, dict[str, None]] = {}
    for selector in selectors:
        may_skip = selector.guards == "skip" or not selector.is_comment
        nodes = list(ast.walk(selector.tree)) if selector.tree and may_skip else []
        constants = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
        called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        for name in (n.id for n in nodes if isinstance(n, ast.Name) and id(n) not in called):
            key = _KEYS_OF.get(name, "python" if name[:3] == "py3" else name)
            if key in platform_names or key.endswith("_platform"):
                continue
            usual = alternatives.get(key, ())
            written = [] if key in _KEYS_OF.values() else [c.lstrip("<>=~") for c in constants]
            found.setdefault(key, {}).update(dict.fromkeys([*usual, *written] or ["true"]))
    return {key: list(values) for key, values in found.items()}


def first_built(
    variants: Sequence[Variant], choices: Mapping[str, list[str]], steps_of: Steps
) -> Planned:
    """The variants that are built once the fewest keys have other values than we assumed."""
    tried = 0
    for changes in _changes(choices):
        changed = [_with(variant, changes) for variant in variants if _is_free(variant, changes)]
        if built := [(v, steps) for v in changed if (steps := steps_of(v, True))]:
            # A value that we made up may not exist on every platform.
            return built[:1] if changes else built
        if (tried := tried + len(variants)) > MAX_VARIANTS_TRIED:
            break
    return []


def _changes(choices: Mapping[str, list[str]]) -> Iterator[dict[str, str]]:
    for count in (0, 1, 2, 3):
        for keys in islice(combinations(choices, count), MAX_VARIANTS_TRIED):
            for values in product(*(choices[key] for key in keys)):
                yield dict(zip(keys, values, strict=True))


def _is_free(variant: Variant, changes: Mapping[str, str]) -> bool:
    return all(key in variant.assumed or key not in variant.values for key in changes)


def _with(variant: Variant, changes: Mapping[str, str]) -> Variant:
    name = variant.name
    for key, value in changes.items():
        name = name.replace(label(key, Value(variant.values.get(key, "\0"))), "")
        name += label(key, Value(value))
    return structs.replace(
        variant,
        name=name,
        values={**variant.values, **changes},
        assumed=variant.assumed.union(changes),
        plain=variant.plain.union(changes),
    )
