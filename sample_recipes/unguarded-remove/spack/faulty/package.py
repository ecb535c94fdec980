from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("1.0")
    depends_on("c", type="build")
    variant("mpi", default=False)
    depends_on("mpi", when="+mpi")

    def cmake_args(self):
        parts = ["core", "io"] if "+mpi" in self.spec else ["core"]
        parts.remove("io")
        return [self.define("PARTS", parts)]
