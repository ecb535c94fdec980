from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    depends_on("c", type="build")
    version("1.2")
    depends_on("zlib-api", when="@1.2.0:")
