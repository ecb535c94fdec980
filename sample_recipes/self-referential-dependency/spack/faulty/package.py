from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy solver."""

    version("1.0", sha256="0" * 64)

    depends_on("c", type="build")
    depends_on("blas")

    depends_on("openblas threads=openmp", when="^openblas")
