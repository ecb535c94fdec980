from spack.package import *


class Wave(Package):
    version("1.0")

    def setup_dependent_package(self, module, dependent_spec):
        self.spec.wavecc = self.prefix.bin.wavecc
