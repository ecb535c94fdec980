from spack.package import *


class Openmpi(AutotoolsPackage):
    """A cut-down recipe, to show one fault."""

    version("5.0.1", tag="v5.0.1")
    version("5.0.0", tag="v5.0.0")

    variant("cuda", default=False, description="Build with CUDA")

    depends_on("cuda", type=("build", "link", "run"), when="+cuda")

    def configure_args(self):
        args = ["--enable-mca-dso"]
        if self.spec.satisfies("+cuda"):
            toolkit = self.spec["cuda"].prefix
            args.append(f"--with-cuda={toolkit}")
            args.append(f"--with-cuda-libdir={toolkit}/lib64/stubs")
        return args
