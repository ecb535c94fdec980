from spack.package import *


class Beam(AutotoolsPackage):
    """A toy library that can use the CUDA driver."""

    version("1.0")

    variant("cuda", default=False, description="Use the CUDA driver")

    depends_on("c", type="build")
    depends_on("cuda", when="+cuda")

    def configure_args(self):
        args = []
        if self.spec.satisfies("+cuda"):
            cuda = self.spec["cuda"].prefix
            args.append(f"--with-cuda={cuda}")
            args.append(f"LDFLAGS=-L{cuda}/lib64/stubs")
            args.append("LIBS=-lcuda")
        return args
