from spack.package import *


class Wave(Package):
    version("2.0")
    variant("shared", default=True)

    def install(self, spec, prefix):
        mkdirp(prefix.lib if "+shared" in spec else prefix.include)
