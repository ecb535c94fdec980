"""Generated link graphs, judged by the loader model and by glibc's loader."""

import os
import random
import re
import subprocess

import pytest

from recipelint.engine.built_inputs import read_packages
from recipelint.engine.context import Context, Options
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.loads import Reach
from recipelint.loader.site import Site
from recipelint.loader.symbols import bare
from recipelint.model.findings import Report
from tests.built.compiled import compile_c, loader_says

FOLDERS = ("lib", "lib/private", "opt")
NAMES = "pqrst"


def generate(root, scratch, seed):
    """Libraries that need one another, cycles included, with copies, links and search paths."""
    chance = random.Random(seed)
    for name in NAMES:
        compile_c(scratch / f"lib{name}.so", "")

    def build(path, name, program=False):
        others = [other for other in NAMES if other != name]
        needs = chance.sample(others, chance.randint(program, 2))
        uses = [other for other in others if chance.random() < (0.7 if other in needs else 0.1)]
        source = "".join(f"int {other}(void);" for other in uses)
        source += f"int {name}(void) {{ return 0{''.join(f' + {other}()' for other in uses)}; }}"
        flags = [f"-L{scratch}", *(f"-l{other}" for other in needs)]
        if searched := chance.sample(FOLDERS, chance.choice((0, 2, 3, 3))):
            paths = (f"$ORIGIN/{os.path.relpath(root / f, path.parent)}" for f in searched)
            flags.append(
                f"-Wl,--{chance.choice(('en', 'dis'))}able-new-dtags,-rpath,{':'.join(paths)}"
            )
        flags += [
            "-Wl,--unresolved-symbols=ignore-all,-z,dynamic-undefined-weak,-pie",
            "-fPIE",
        ] * program
        return compile_c(path, source, *flags, program=program)

    for folder in FOLDERS:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name in NAMES:
        first, second = (root / folder / f"lib{name}.so" for folder in chance.sample(FOLDERS, 2))
        build(first, name)
        if (twist := chance.random()) < 0.25:
            second.symlink_to(os.path.relpath(first, second.parent))
        elif twist < 0.5:
            build(second, name)
    build(root / "bin/app", "main", program=True)


@pytest.mark.parametrize("seed", range(40))
def test_the_model_loads_what_the_loader_loads(tmp_path, seed):
    root = tmp_path.resolve() / "root"
    generate(root, tmp_path / "link-time", seed)
    context = Context(Options(), Knowledge())
    [package] = read_packages([str(root)], context, Report())
    built = Built(package, Site([package], [], context.knowledge))
    for binary in built.binaries:
        path = root / binary.path
        load = built.loader.load(binary, str(path))
        symbols, absent = loader_says(path)
        strays = [member.name for member in load.members if member.reach is Reach.STRAY]
        # Past the first library that it misses, the real loader would not go on.
        assert bool(strays) == bool(absent)
        if strays:
            assert strays[0] in absent
            continue
        listing = subprocess.run(["ldd", path], capture_output=True, text=True).stdout
        real = [
            os.path.realpath(p) for p in re.findall(rf"({re.escape(str(root))}\S+) \(", listing)
        ]
        assert [str(root / loaded.path) for loaded in load.binaries][1:] == real
        assert set(map(bare, built.site.symbols.missing(load))) == symbols
