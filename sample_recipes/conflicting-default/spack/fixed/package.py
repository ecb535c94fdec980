from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("1.0")
    depends_on("c", type="build")
    variant("std", default="17", values=("14", "17"))
    conflicts("std=14", when="@1:")

    def cmake_args(self):
        return [self.define_from_variant("BEAM_STD", "std")]
