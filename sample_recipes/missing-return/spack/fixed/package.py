from spack.package import *
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Beam(AutotoolsPackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    def configure_args(self):
        if self.spec.satisfies("platform=darwin"):
            return ["--program-prefix=g"]
        return []
