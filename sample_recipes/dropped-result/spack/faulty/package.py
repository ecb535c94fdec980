from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    def cmake_args(self):
        args = [self.define("BEAM_DOCS", False)]
        self.define("BEAM_EXAMPLES", False)
        return args
