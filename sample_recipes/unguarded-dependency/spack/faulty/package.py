from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    variant("curl", default=True, description="Fetch grids over the network")
    depends_on("curl", when="+curl")

    def cmake_args(self):
        args = [self.define_from_variant("BEAM_CURL", "curl")]
        args.append(self.define("CURL_ROOT", self.spec["curl"].prefix))
        return args
