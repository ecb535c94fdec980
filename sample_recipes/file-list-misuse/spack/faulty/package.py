from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy solver."""

    version("2.0", sha256="0" * 64)

    depends_on("c", type="build")
    depends_on("blas")

    def cmake_args(self):
        return [self.define("BEAM_BLAS", self.spec["blas"].libs.ld_flags())]
