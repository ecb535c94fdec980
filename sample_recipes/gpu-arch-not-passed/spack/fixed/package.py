from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Beam(CMakePackage, CudaPackage):
    """A toy library."""

    url = "https://example.com/beam-1.0.tar.gz"

    version("2.0")
    version("1.0")
    depends_on("c", type="build")

    conflicts("cuda_arch=none", when="+cuda")

    def cmake_args(self):
        return [
            self.define_from_variant("BEAM_CUDA", "cuda"),
            self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"),
        ]
