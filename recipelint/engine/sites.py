"""Turns the Spack environments and stages among a run's paths into recipes and evidence."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from recipelint.engine.context import Context, Options, Tracker, failures_into
from recipelint.engine.inputs import search
from recipelint.knowledge import Knowledge
from recipelint.model.environments import Environment, Stage
from recipelint.model.findings import Report
from recipelint.model.places import InputError
from recipelint.readers.files import DiskFiles, join

ENVIRONMENT_FILES = ("spack.yaml", "spack.lock")
_REPOSITORY_FILES = ("repo.yaml", "spack-repo-index.yaml")
_STAGE = re.compile(r"spack-stage-(.+?)-(?:\d[\w.-]*|[a-z][\w.=]*)-[a-z2-7]{32}")
_STAGE_LOGS = ("spack-build-out.txt", "spack-build-*/CMakeCache.txt", "spack-*/config.log")


def context_for(options: Options, track: Tracker, report: Report) -> Context:
    """Its options no longer have such paths, and have what they bring in their place."""
    knowledge, environments, stages, rest = Knowledge(options.rules), [], [], []
    for path in options.paths or (os.curdir,):
        with failures_into(report, path):
            if folder := _environment_at(path, options):
                from recipelint.readers.environments.environment import read_environment

                files = DiskFiles(options.named)
                read = read_environment(folder, files, options.spack_repos, knowledge)
                unread = () if options.built else read.not_found
                environments.append(structs.replace(read, gaps=(*read.gaps, *unread)))
            elif found := list(_stages_at(path)):
                stages += found
            else:
                rest.append(path)
    if report.errors and not (rest or environments or stages):
        raise InputError(*report.errors.pop())
    if environments or stages or report.errors:
        logs = (*options.logs, *(log for stage in stages for log in stage.logs))
        options = structs.replace(options, paths=tuple(rest), logs=logs)
    finds_built = not options.built
    for environment in environments:
        options = _with_environment(options, environment, knowledge, finds_built)
    files = DiskFiles(options.named)
    return Context(
        options,
        knowledge,
        files,
        track=track,
        environments=tuple(environments),
        stages=tuple(stages),
    )


def _environment_at(path: str, options: Options) -> str | None:
    """A folder that was not named, or whose changes are asked about, stands for its own recipes."""
    if options.changed:
        return None
    if os.path.basename(path) in ENVIRONMENT_FILES and os.path.isfile(path):
        return os.path.relpath(os.path.dirname(path) or os.curdir)
    if options.base or not any(os.path.isfile(join(path, name)) for name in ENVIRONMENT_FILES):
        return None
    is_repository = any(os.path.isfile(join(path, name)) for name in _REPOSITORY_FILES)
    if is_repository and not os.path.isfile(join(path, "spack.lock")):
        return None
    return os.path.relpath(path) if options.paths or not any(search(path)) else None


def _stages_in(path: str) -> list[str]:
    return [join(path, name) for name in DiskFiles().names(path) if _STAGE.fullmatch(name)]


def _stages_by_user(path: str) -> list[str]:
    """Spack adds the user's name to `build_stage`. A folder with more in it is something else."""
    files, stages = DiskFiles(), []
    for folder in (join(path, name) for name in files.names(path) if name[0] != "."):
        stages += (own := _stages_in(folder))
        is_idle = os.path.isdir(folder) and {".lock", "spack-src"}.issuperset(files.names(folder))
        if not (own or is_idle):
            return []
    return stages


def _stages_at(path: str) -> Iterator[Stage]:
    """A stage, or the folder that holds several."""
    inside: list[str] = []
    with suppress(ValueError):
        inside = _stages_in(path) or _stages_by_user(path)
    for folder in filter(os.path.isdir, inside or [path]):
        found = _STAGE.fullmatch(os.path.basename(os.path.abspath(folder)))
        source, files = os.path.relpath(join(folder, "spack-src")), DiskFiles()
        if found or (os.path.isdir(source) and os.path.isfile(join(folder, _STAGE_LOGS[0]))):
            names = (n for each in _STAGE_LOGS for n in sorted(glob.glob(each, root_dir=folder)))
            paths = (os.path.relpath(join(folder, name)) for name in names)
            logs = tuple(each for each in paths if files.is_inside(each, folder))
            has_source = files.names(source) and files.is_inside(source, folder)
            yield Stage(folder, found[1] if found else "", source if has_source else "", logs)


def _with_environment(
    options: Options, environment: Environment, knowledge: Knowledge, finds_built: bool
) -> Options:
    built = (*options.built, *environment.installed) if finds_built else options.built
    # The system's own folders are searched anyway, and hold far more than one package.
    externals = (each.prefix for each in environment.concrete or () if built and each.prefix)
    prefixes = [
        prefix
        for prefix in dict.fromkeys(externals)
        if os.path.isdir(prefix) and not knowledge.log_words.is_of_the_system(join(prefix, "lib/x"))
    ]
    return structs.replace(
        options,
        spack_repos=(*environment.repos, *options.spack_repos),
        built=built,
        prefixes=(*options.prefixes, *prefixes),
    )
