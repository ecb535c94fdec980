from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy solver."""

    version("2.0", sha256="0" * 64)

    depends_on("c", type="build")

    def setup_build_environment(self, env):
        # Only 2.0 and later read it.
        env.set("BEAM_FAST", "1", when="@2:")
