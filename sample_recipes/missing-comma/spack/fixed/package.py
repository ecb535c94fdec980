from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    variant(
        "solver",
        default="cg",
        description="The linear solver",
        values=(
            "cg",
            "gmres",  # restarted
            "bicgstab",
        ),
    )

    def cmake_args(self):
        return [self.define_from_variant("BEAM_SOLVER", "solver")]
