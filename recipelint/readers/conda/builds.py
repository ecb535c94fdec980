"""Follows each step's script and makes a `Build` of it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from recipelint.knowledge.conda import Conda
from recipelint.model.builds import Build, Dependency, Patch, Role
from recipelint.model.conda import Run
from recipelint.model.conditions import VERSION
from recipelint.model.places import Gap, Place
from recipelint.model.shell import Piece, Pieces, Trace
from recipelint.model.space import Axis, Space
from recipelint.model.text import hole, is_literal, show, symbol
from recipelint.readers.conda.environment import Environments
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.nodes import Node, Scalar, child, scalars
from recipelint.readers.conda.outputs import Step, output_name
from recipelint.readers.conda.variants import Variant
from recipelint.readers.shell.commands import follow
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.state import NOWHERE, Budget, Environment
from recipelint.readers.shell.syntax import Script

_SECTIONS = {
    "build": Role.BUILD,
    "host": Role.HOST,
    "run": Role.RUN,
    "run_constrained": Role.OPTIONAL,
    "run_constraints": Role.OPTIONAL,
}
_REQUIREMENT = re.compile(r"(?:[\w./-]+::)?([^\s<>=!~\[]+)\s*(.*)", re.DOTALL)
_RECIPE_DIR = symbol("$RECIPE_DIR")
_URL_KEYS = ("url", "git_url", "git")
_ALLOWED = (("missing_dso_whitelist",), ("dynamic_linking", "missing_dso_allowlist"))


class _Plan(NamedTuple):
    """What a step comes to before its script is followed."""

    step: Step
    build: Build
    script: Script | Gap | None
    variables: dict[str, Pieces]
    needs: frozenset[str]


class Builder:
    def __init__(self, folder: RecipeFolder, conda: Conda, variants_known: bool) -> None:
        self._folder = folder
        self._environments = Environments(conda, variants_known)
        self._lines = folder.sources[folder.main].split("\n")
        self._budget = Budget()
        self._plans: dict[object, _Plan] = {}
        self._traces: dict[int, dict[tuple[str, ...], dict[object, Trace]]] = {}
        self._loaded: dict[str, Script | None] = {}
        self._idle = Trace()

    def runs(self, steps: list[Step], variant: Variant) -> Iterator[Run]:
        variables = self._environments.of_variant(variant.values)
        for step in steps:
            # The renderers hand out the same nodes to variants that agree on them.
            nodes = map(id, (step.node, *step.picked, *step.sources))
            key = (step.name, step.version, *step.script_lines, *step.variables, *nodes)
            if key not in self._plans:
                self._plans[key] = self._plan(step)
            _, build, script, own, needs = self._plans[key]
            trace = Trace(gaps=[script], blind=True) if isinstance(script, Gap) else self._idle
            if isinstance(script, Script):
                environment = self._environments.of_script(variant.values, variables | own, needs)
                trace = self._follow(script, environment)
            build = replace(
                build,
                calls=trace.calls,
                gaps=tuple(trace.gaps),
                variant=variant.name,
                settings=variant.values,
                pruned=trace.pruned + build.pruned,
            )
            yield Run(build, trace)

    def _plan(self, step: Step) -> _Plan:
        dependencies = tuple(self._dependencies(step))
        is_known = step.version and is_literal(step.version)
        nodes = [step.node, *step.picked]
        urls = (scalars(child(source, key)) for source in step.sources for key in _URL_KEYS)
        allowed = (scalars(child(node, "build", *keys)) for node in nodes for keys in _ALLOWED)
        picked = [name.text for node in step.picked if (name := output_name(node))]
        build = Build(
            step.name.text,
            self._place(step.name),
            Space({VERSION: Axis((step.version,))} if is_known else {}),
            dependencies=dependencies,
            patches=tuple(self._patches(step)),
            urls=tuple(url.text for found in urls for url in found),
            outputs=tuple(picked),
            pruned=tuple(glob for node in nodes for glob in _picked_files(node)),
            allowed_missing=tuple(glob.text for found in allowed for glob in found),
        )
        needs = frozenset(d.name for d in dependencies if d.role in (Role.BUILD, Role.HOST))
        return _Plan(step, build, self._script(step), self._given(step), needs)

    def _place(self, scalar: Scalar, text: str = "") -> Place:
        text = text or scalar.text
        line = self._lines[scalar.line - 1] if scalar.line <= len(self._lines) else ""
        column = line.find(text) + 1
        return Place(self._folder.main, scalar.line, column or None, len(text) if column else 0)

    def _dependencies(self, step: Step) -> Iterator[Dependency]:
        for node in (step.node, *step.picked):
            requirements = child(node, "requirements")
            sections = (
                requirements if isinstance(requirements, dict) else {"run": requirements or []}
            )
            for section, role in _SECTIONS.items():
                if node is not step.node and role in (Role.BUILD, Role.HOST):
                    continue
                for item in scalars(sections.get(section)):
                    if (found := _REQUIREMENT.match(item.text.strip())) and found[1] != "None":
                        yield Dependency(found[1], role, self._place(item, found[1]), found[2])

    def _patches(self, step: Step) -> Iterator[Patch]:
        for source in step.sources:
            for name in scalars(child(source, "patches")):
                yield Patch(name.text, self._place(name), text=self._folder.patch(name.text))

    def _given(self, step: Step) -> dict[str, Pieces]:
        given: dict[str, Pieces] = {
            "PKG_NAME": (Piece(step.name.text, NOWHERE),),
            "PKG_VERSION": (Piece(step.version or hole("$PKG_VERSION"), NOWHERE),),
        }
        for entry in step.variables:
            name, equals, value = entry.text.partition("=")
            source = Source(self._folder.main, value, entry.lines, self._lines)
            runs = re.finditer(r"\s+|\S+", value)
            pieces = tuple(Piece(run[0], source.place(run.start())) for run in runs)
            given[name] = pieces if equals else (Piece(hole(f"${name}"), NOWHERE),)
        return given

    def _script(self, step: Step) -> Script | Gap | None:
        name = step.script_file
        if step.interpreter not in ("", "bash", "sh", "brush"):
            return Gap(f"a {step.interpreter} script is not read", self._place(name or step.name))
        lines = step.script_lines
        if len(lines) == 1 and re.fullmatch(r"[\w./-]+", lines[0].text.strip()):
            # rattler-build lets a script be named without its extension.
            name = lines[0] if self._file(f"{lines[0].text.strip()}.sh") else name
        if name:
            given = name.text.strip().removeprefix(_RECIPE_DIR + "/")
            script = self._file(given) or self._file(f"{given}.sh")
            return script or Gap(
                f"{show(given)} is no shell script in the recipe", self._place(name)
            )
        if not lines:
            return None
        origins = tuple(line for scalar in lines for line in scalar.lines)
        return self._folder.script(self._folder.main, "\n".join(s.text for s in lines), origins)

    def _file(self, name: str) -> Script | None:
        if name not in self._loaded:
            self._loaded[name] = self._folder.script_file(name) if is_literal(name) else None
        return self._loaded[name]

    def _load(self, path: str) -> Script | None:
        inside = path.startswith(_RECIPE_DIR + "/")
        return (
            self._file(posixpath.normpath(path[len(_RECIPE_DIR) :].lstrip("/"))) if inside else None
        )

    def _follow(self, script: Script, environment: Environment) -> Trace:
        """A run is repeated only for a variant that differs in something the script looked at."""
        earlier = self._traces.setdefault(id(script), {})
        for names, traces in earlier.items():
            if trace := traces.get(tuple(map(environment, names))):
                return trace
        trace = follow(script, environment, self._load, self._budget)
        earlier.setdefault(tuple(trace.inputs), {})[tuple(trace.inputs.values())] = trace
        return trace


def _picked_files(node: Node) -> list[str]:
    files = child(node, "files") or child(node, "build", "files")
    lists = files.values() if isinstance(files, dict) else [files]
    return [glob.text for found in lists for glob in scalars(found)]
