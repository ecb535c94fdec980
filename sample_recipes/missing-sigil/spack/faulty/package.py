from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    variant("fortran", default=False, description="Build the Fortran bindings")
    depends_on("fortran", type="build", when="+fortran")

    def cmake_args(self):
        args = [self.define_from_variant("BEAM_FORTRAN", "fortran")]
        if self.spec.satisfies("fortran"):
            args.append(self.define("BEAM_MODULE_DIR", self.prefix.include))
        return args
