"""Directives that Spack refuses, with what we say of each, and look-alikes that it takes."""

SHA = 'sha256="' + "0" * 64 + '"'
URL = "https://example.invalid/mend"
API = 'variant("api", description="The interface", {})'.format

REFUSED = {
    "a misspelt keyword": ('depends_on("wave", types="build")', "no types=...type? | Write type="),
    "another directive's keyword": ('depends_on("wave", msg="x")', "takes no msg= | Remove it"),
    "a condition on a version": ('version("3.0", when="+mpi")', "version takes no when="),
    "a misspelt checksum": ('version("3.0", sha265="0")', "did you mean sha256?"),
    "a keyword from a block": (
        'with default_args(type="build"):\n    conflicts("+mpi")', "conflicts takes no type="
    ),
    "a version in a block": ('with when("+mpi"):\n    version("3.0")', "cannot stand in"),
    "a number for a version": ("version(3.10)", "a version is written as a number"),
    "a misspelt type": ('depends_on("wave", type="buld")', '"buld" is no...did you mean build?'),
    "types with a comma": ('depends_on("wave", type="build,run")', '"build,run" is no'),
    "types with a blank": ('depends_on("wave", type="build run")', '"build run" is no'),
    "a wrong type in a tuple": ('extends("wave", type=("build", "runtime"))', '"runtime" is no'),
    "a wrong type in a list": ('depends_on("wave", type=["host"])', '"host" is no'),
    "no name": ('depends_on("@2:")', '"@2:" names no package'),
    "itself": ('depends_on("beam@1", when="@2")', "depends_on names the package itself"),
    "provides itself": ('provides("beam")', "provides names the package itself"),
    "a patch with no checksum": (f'patch("{URL}.patch")', "has no sha256"),
    "a packed patch": (f'patch("{URL}.patch.gz", {SHA})', "has no archive_sha256"),
    "a reserved name": ('variant("target", default=False)', "reserves the name target"),
    "no default": (API('values=("a", "b")'), "api has no default"),
    "neither default nor values": (API(""), "api has no default"),
    "an empty default": (API('default=""'), "api has no default"),
    "a stray default": (
        API('default="opencl", values=("opengl", "b")'), "opencl is not among...mean opengl?"
    ),
    "none, unlisted": (API('default="none", values=["a", "b"]'), "none is not among"),
    "one of several defaults": (
        API('default="a,c", values=("a", "b"), multi=True'), "c is not among the values of api |"
    ),
    "several defaults": (API('default="a,b", values=("a", "b")'), "Add multi=True"),
}  # fmt: skip

TAKEN = {
    "keywords from a block": 'with default_args(type="build", when="@2"):\n    depends_on("wave")',
    "a condition by position": 'depends_on("wave", "+mpi", "build")',
    "a whole number for a version": "version(3)",
    "a version under an if": 'if sys.platform == "linux":\n    version("3.0")',
    "every type": 'depends_on("wave", type="all")\ndepends_on("tide", type=all)',
    "a type from a variable": 'run = "run"\ndepends_on("wave", type=("build", run))',
    "a dependency that is off": 'depends_on("beam", type="buld", when=False)',
    "a nameless dependency that is off": 'depends_on("@2:", when=False)',
    "a patch with its checksum": f'patch("{URL}.patch", {SHA})',
    "a packed patch with both": f'patch("{URL}.gz", {SHA}, archive_{SHA})',
    "a checksum by position": f'patch("{URL}.patch", 1, None, ".", False, "{"0" * 64}")',
    "a checksum from a dict": f'patch("{URL}.patch", **dict({SHA}))',
    "a patch that is off": f'patch("{URL}.patch", when=False)',
    "a default by position": 'variant("api", "a", values=("a", "b"))',
    "values with their own default": API('values=any_combination_of("a", "b")'),
    "a number among strings": API('default=2, values=("1", "2")'),
    "any value": API('default="c", values=str'),
    "a conditional value": API('default="c", values=("a", conditional("c", when="@2:"))'),
    "several defaults": API('default="a, b", values=("a", "b"), multi=True'),
}
