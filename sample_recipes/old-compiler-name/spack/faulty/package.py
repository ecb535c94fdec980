from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("1.0")
    depends_on("c", type="build")

    def cmake_args(self):
        return [self.define("BEAM_LTO", self.compiler.name == "clang")]
