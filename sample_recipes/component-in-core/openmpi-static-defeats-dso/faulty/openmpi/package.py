from spack.package import *


class Openmpi(AutotoolsPackage):
    """A cut-down recipe, to show one fault."""

    version("5.0.8", tag="v5.0.8")

    variant("cuda", default=False, description="Build with CUDA")
    variant("static", default=False, description="Build static libraries too")

    depends_on("cuda", type=("build", "link", "run"), when="+cuda")

    def configure_args(self):
        args = ["--enable-mca-dso", *self.enable_or_disable("static")]
        if self.spec.satisfies("+cuda"):
            toolkit = self.spec["cuda"].prefix
            args.append(f"--with-cuda={toolkit}")
            args.append(f"--with-cuda-libdir={toolkit}/lib64/stubs")
        return args
