from spack.package import *
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Beam(AutotoolsPackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    depends_on("libx11")

    def configure_args(self):
        return [f"--x-includes={self.spec['libx11'].prefix.include}"]
