"""Finds the methods and Builder classes that look as if Spack called them, and that it does not."""

import re
from collections.abc import Iterator

from recipelint.model.conditions import ALWAYS
from recipelint.model.spack import Hook
from recipelint.model.spelling import nearest
from recipelint.readers.spack.methods import (
    BUILD_ENVIRONMENT,
    CALLBACKS,
    FOR_DEPENDENTS,
    Builder,
    Methods,
)
from recipelint.readers.spack.python.scopes import MISSING, Class, Function

_ON_THE_PACKAGE = (
    "setup_run_environment",
    "setup_dependent_run_environment",
    "setup_dependent_package",
    "flag_handler",
    "url_for_version",
)
_GUESSED = re.compile(r"(config|configure|cmake|meson)_?(args|arguments|options|opts|flags)")

#: Why a method is not called, and what it should be named.
Verdict = tuple[str, str] | None


def dead_hooks(methods: Methods) -> Iterator[Hook]:
    m, builders = methods.m, methods.builders
    classes = [cls for cls in methods.module.classes if cls.functions]
    # What a base class or build system that is not known would call is not known either.
    if not classes or not builders or not m.package.cls.complete:
        return
    if not all(builder.system.builder for builder in builders):
        return
    live = {cls for each in (m.package.cls, *(b.cls for b in builders)) for cls in each.lineage}
    for cls in classes:
        if cls in live:
            for function in cls.functions:
                if verdict := _replaced(function, cls) or _uncalled(function, cls, methods):
                    yield Hook(function.name, m.own.place(function.node), *verdict)
        elif cls.node and _is_unused_builder(cls, m.own.text):
            wanted = [builder.system.builder for builder in builders]
            free = set(wanted) - {each.name for each in live if each.source is m.own}
            reason = f"Spack looks only for a class named {' or '.join(wanted)} here"
            yield Hook(cls.name, m.own.place(cls.node), reason, nearest(cls.name, free, 4) or "")


def _is_unused_builder(cls: Class, text: str) -> bool:
    mentions = re.findall(rf"(?<![.\w]){cls.name}\b(?![,)\n])", text)
    return len(mentions) == 1 and any(base.name.endswith("Builder") for base in cls.lineage[1:])


def _replaced(function: Function, cls: Class) -> Verdict:
    later = next((each for each in cls.functions if each.previous is function), None)
    if not later or later.decorators or later.defined is not ALWAYS:
        return None
    registered = function.decorators.keys() & CALLBACKS
    return None if registered else ("a later method of the same name replaces it", "")


def _calls(builder: Builder, name: str) -> bool:
    if name.startswith("initconfig"):
        return any(cls.name.startswith("Cached") for cls in builder.cls.lineage)
    return name in (*builder.system.hooks, *builder.system.phases, BUILD_ENVIRONMENT)


def _missing_phase(function: Function, builders: list[Builder]) -> str | None:
    """The phase that a callback waits for, if it is one that no build goes through."""
    named = [call.get(0) for kind in CALLBACKS for call in function.decorators.get(kind, ())]
    phases = {phase for builder in builders for phase in builder.system.phases}
    known = all(type(phase) is str for phase in named)
    return str(named[0]) if named and known and phases.isdisjoint(named) else None


def _uncalled(function: Function, cls: Class, methods: Methods) -> Verdict:
    m, name = methods.m, function.name
    spack, builders = m.space.spack, methods.builders
    served = [builder for builder in builders if cls in builder.cls.lineage]
    if name == FOR_DEPENDENTS or any(_calls(builder, name) for builder in served):
        return None
    if name in _ON_THE_PACKAGE:
        if cls in m.package.cls.lineage or f".{name}" in m.own.text:
            return None
        return f"Spack takes it from {m.package.cls.name}, not from {cls.name}", ""
    # Older versions of Spack had other phases.
    phase = None if m.package.legacy else _missing_phase(function, served or builders)
    if phase and f"self.{name}" not in m.own.text:
        return f"the build has no phase named {phase}", ""
    if function.decorators.keys() - {"when", "property"} or f".{name}" in m.own.text:
        return None
    if any(base.find(name) is not MISSING for base in cls.bases if base.source):
        return None
    if "property" in function.decorators:
        meant = None if name in spack.properties else nearest(name, spack.properties, 1)
        return ("Spack does not read it", meant) if meant else None
    if owners := [builder.cls.name for builder in builders if _calls(builder, name)]:
        return f"Spack takes it from {' and '.join(owners)}, not from {cls.name}", ""
    if name in spack.retired_hooks:
        return "Spack no longer calls it", spack.retired_hooks[name]
    systems = [builder.system for builder in served or builders]
    hooks = [system.hooks[-1] for system in systems if system.hooks]
    reason = f"the {' or '.join(system.name for system in systems)} build system does not call it"
    if _GUESSED.fullmatch(name) or any(name in s.hooks for s in spack.build_systems.values()):
        return reason, hooks[0] if hooks else ""
    near = (*hooks, *_ON_THE_PACKAGE, BUILD_ENVIRONMENT, FOR_DEPENDENTS)
    if f"setup_{name}" in near:
        return reason, f"setup_{name}"
    meant = nearest(name, (each for each in near if each[0] == name[0]), 2 + len(name) // 16)
    return (reason, meant) if meant else None
