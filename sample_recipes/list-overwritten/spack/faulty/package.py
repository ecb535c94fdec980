from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    variant("mpi", default=False, description="Build with MPI")
    depends_on("mpi", when="+mpi")

    def cmake_args(self):
        args = [self.define("BEAM_DOCS", False)]
        args.append(self.define_from_variant("BEAM_MPI", "mpi"))
        args.append(self.define("BEAM_EXAMPLES", False))
        if self.spec.satisfies("@2:"):
            args = [self.define("BEAM_LEGACY", False)]
        return args
