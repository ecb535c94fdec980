from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("2.0")
    version("1.0")
    depends_on("c", type="build")
    depends_on("wave@:1", when="@1:")
    depends_on("wave@2:", when="@2:")
