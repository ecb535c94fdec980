from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    depends_on("c", type="build")
    for v in ("1", "2", "3", "4", "5"):
        version(v)
    for v in ("1", "2", "3", "4"):
        depends_on(f"wave@{v}", when=f"@{v}")
