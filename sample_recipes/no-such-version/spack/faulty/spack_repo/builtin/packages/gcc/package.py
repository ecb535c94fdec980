from spack.package import *


class Gcc(Package):
    version("14.1")
