from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("1.0")
    depends_on("c", type="build")
    variant("std", default="17", values=("14", "17"))

    def cmake_args(self):
        return [self.define("BEAM_STD", self.spec.std)]
