from spack.package import *
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Beam(AutotoolsPackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    depends_on("cuda")

    def configure_args(self):
        stubs = self.spec["cuda"].prefix.lib64.stubs
        return [f"LDFLAGS=-L{stubs} -Wl,-rpath,{stubs}"]
