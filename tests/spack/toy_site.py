"""A Spack site of toy packages, each with a fault and a mended twin."""

from tests.helpers import write

RECIPE = """\
from spack.package import *


class {name}(MakefilePackage):
    version("1.0", url="file://{tarball}")
    variant("debug", default=False, description="Keep assertions")
    depends_on("wave")
{more}
    @property
    def build_targets(self):
        wave = self.spec["wave"].prefix
        targets = [{targets}]
        if self.spec.satisfies("+debug"):
            targets.append("DEBUG={{self.spec.name}}")
        return targets

    def install(self, spec, prefix):
        mkdirp(prefix.lib)
        install("libtoy.so", prefix.lib)
"""
SOURCES = {
    "Makefile": "libtoy.so: toy.c\n\t$(CC) $(FLAGS) -shared -fPIC toy.c -o $@ $(LIBS)\n",
    "toy.c": "#ifdef PACKED\n#include <gsl/gsl_math.h>\n#endif\n"
    "int wave_init(void);\nint toy(void) { return wave_init(); }\n",
}
LINKED = 'f"LIBS=-L{wave.lib} -lwave"'
#: By name, what each passes to make and what else it declares.
PACKAGES = {
    "underlinked": ("", ""),
    "mended": (LINKED, ""),
    "broken": (f'{LINKED}, "FLAGS=-DPACKED"', ""),
    "unused": ('"A=1" "-DB=2"', ""),
}
WAVE = 'from spack.package import *\n\n\nclass Wave(Package):\n    version("1.0")\n'


def write_repository(folder, tarball="/toy.tar.gz"):
    files = {"repo.yaml": "repo:\n  namespace: site\n", "packages/wave/package.py": WAVE}
    for name, (targets, more) in PACKAGES.items():
        text = RECIPE.format(name=name.title(), tarball=tarball, targets=targets, more=more)
        files[f"packages/{name}/package.py"] = text
    return write(folder, files)
