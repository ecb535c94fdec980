from spack.package import *
from spack_repo.builtin.build_systems.python import PythonPackage


class Beam(PythonPackage):
    version("1.0")
    depends_on("py-setuptools", type="build")
    depends_on("py-requests")
