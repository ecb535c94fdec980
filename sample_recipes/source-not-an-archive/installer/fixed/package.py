from spack.package import *


class Beam(Package):
    version("1.0", url="https://example.org/beam-1.0.sh", expand=False)
