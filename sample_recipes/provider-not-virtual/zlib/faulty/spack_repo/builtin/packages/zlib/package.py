from spack.package import *


class Zlib(Package):
    version("1.0")
    provides("zlib-api")
