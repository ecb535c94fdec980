from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("1.0")
    depends_on("c", type="build")
    variant("wave", default=False)
    depends_on("wave", when="+wave")
    depends_on("wave@2:", when="@1: +wave")

    def cmake_args(self):
        return [self.define_from_variant("BEAM_WAVE", "wave")]
