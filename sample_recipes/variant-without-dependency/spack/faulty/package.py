from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Beam(CMakePackage):
    version("1.0")
    depends_on("c", type="build")
    variant("hdf5", default=False)

    def cmake_args(self):
        return [self.define_from_variant("BEAM_HDF5", "hdf5")]
