from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("1.0")
    depends_on("c", type="build")

    def setup_build_environment(self, env):
        env.set("BEAM_FLAGS", "".join(["-O2", "-g"]))
