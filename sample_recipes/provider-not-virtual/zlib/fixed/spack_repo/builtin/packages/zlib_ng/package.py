from spack.package import *


class ZlibNg(Package):
    version("1.0")
    provides("zlib-api")
