from spack.package import *


class Procps(Package):
    version("4.0")
    conflicts("platform=darwin")
