"""Finds the methods and Builder classes that look as if Spack called them, and that it does not."""

import re
from collections.abc import Iterator

from recipelint.model.conditions import ALWAYS
from recipelint.model.spack import Hook
from recipelint.model.spelling import nearest
from recipelint.readers.spack.methods import BUILD_ENVIRONMENT, Methods
from recipelint.readers.spack.python.scopes import MISSING, Class, Function

_COMMON = (
    BUILD_ENVIRONMENT,
    "setup_run_environment",
    "setup_dependent_build_environment",
    "setup_dependent_run_environment",
    "setup_dependent_package",
    "flag_handler",
    "url_for_version",
)


def dead_hooks(methods: Methods) -> Iterator[Hook]:
    m = methods.m
    systems = m.space.spack.build_systems.values()
    if not m.package.cls.complete or not methods.builders:
        return
    if any(builder.system not in systems for builder in methods.builders):
        return
    live = {
        cls for each in (m.package.cls, *(b.cls for b in methods.builders)) for cls in each.lineage
    }
    for cls in methods.module.classes:
        if cls in live:
            for function in cls.functions:
                if hook := _replaced(function, cls) or _uncalled(function, cls, methods):
                    yield Hook(function.name, m.own.place(function.node), *hook)
        elif (
            cls.node and cls.functions and any(c.name.endswith("Builder") for c in cls.lineage[1:])
        ):
            if len(re.findall(rf"(?<![.\w]){cls.name}\b(?!,|\)|$)", m.own.text)) == 1:
                wanted = [builder.system.builder for builder in methods.builders]
                reason = f"Spack looks only for a class named {' or '.join(wanted)} here"
                yield Hook(
                    cls.name,
                    m.own.place(cls.node),
                    reason,
                    nearest(cls.name, set(wanted) - {c.name for c in live if c.source is m.own}, 4)
                    or "",
                )


def _replaced(function: Function, cls: Class) -> tuple[str, str] | None:
    for later in cls.functions:
        if later.previous is function and not later.decorators and later.defined is ALWAYS:
            if not function.decorators.keys() & {"run_before", "run_after"}:
                return "a later method of the same name replaces it", ""
    return None


def _uncalled(function: Function, cls: Class, methods: Methods) -> tuple[str, str] | None:
    m, name = methods.m, function.name
    spack, builders = m.space.spack, methods.builders
    served = [builder for builder in builders if cls in builder.cls.lineage]
    called = {n for builder in served for n in (*builder.system.hooks, *builder.system.phases)}
    if name in called or (name in _COMMON and (served or name != BUILD_ENVIRONMENT)):
        if not name.startswith("initconfig") or any(
            c.name.startswith("Cached") for builder in served for c in builder.cls.lineage
        ):
            return None
    if function.decorators.keys() - {"when"} or re.search(rf"""[."']{name}\b""", m.own.text):
        return None
    if any(base.find(name) is not MISSING for base in cls.bases if base.source):
        return None
    wanted = {n for b in builders for n in (*b.system.hooks, *b.system.phases, BUILD_ENVIRONMENT)}
    if name in wanted and not any(name in (*b.system.hooks, *b.system.phases) for b in served):
        if not name.startswith("initconfig"):
            owners = " and ".join(
                b.cls.name
                for b in builders
                if b not in served
                and name in (*b.system.hooks, *b.system.phases, BUILD_ENVIRONMENT)
            )
            return f"Spack takes it from {owners}, not from {cls.name}", ""
    if name in spack.retired_hooks:
        return "Spack no longer calls it", spack.retired_hooks[name]
    hooks = [builder.system.hooks[-1] for builder in served or builders if builder.system.hooks]
    systems = " or ".join(builder.system.name for builder in served or builders)
    reason = f"the {systems} build system does not call it"
    if any(name in system.hooks for system in spack.build_systems.values()):
        return reason, hooks[0] if hooks else ""
    if len(name) > 7 and (meant := nearest(name, (*hooks, *_COMMON), 2 + len(name) // 16)):
        return reason, meant
    if re.fullmatch(r"(config|cmake|meson|configure)_?(args|arguments|options|opts|flags)", name):
        return reason, hooks[0] if hooks else ""
    return None
