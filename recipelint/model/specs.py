"""A parsed Spack spec, such as `hdf5@1.14: +mpi api=v114 %gcc ^[virtuals=mpi] mpich`."""

from msgspec import Struct

COMPILER_FLAGS = ("cflags", "cxxflags", "fflags", "cppflags", "ldflags", "ldlibs")
#: Keys that look like variants and belong to every spec.
RESERVED = frozenset(
    {"arch", "architecture", "platform", "os", "operating_system", "target", "namespace"}
    | {"patches", "dev_path", "commit", *COMPILER_FLAGS}
)

#: A variant or a reserved key, with True for `+name`, False for `~name`, or its values.
Setting = tuple[str, bool | tuple[str, ...]]


class SpecNode(Struct, frozen=True):
    """One package's part of a spec. `sigil` is `^` or `%` for a dependency."""

    name: str = ""
    versions: str = ""
    settings: tuple[Setting, ...] = ()
    sigil: str = ""
    virtuals: tuple[str, ...] = ()


class Spec(Struct, frozen=True):
    root: SpecNode
    dependencies: tuple[SpecNode, ...] = ()
