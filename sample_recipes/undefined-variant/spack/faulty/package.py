from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    variant("benchmarks", default=False, description="Build the benchmarks")

    def cmake_args(self):
        args = [self.define_from_variant("BEAM_BENCHMARKS", "benchmarks")]
        if self.spec.satisfies("+bencmarks"):
            args.append(self.define("BEAM_TIMERS", True))
        return args
