"""Where a conda recipe is built."""

from msgspec import Struct


class Channel(Struct, frozen=True):
    """A recipe on its own may show neither conda-forge nor another channel."""

    is_conda_forge: bool = False
    is_another: bool = False
    #: False outside conda-forge with no sign of its toolchain, which may be the machine's own.
    has_known_compilers: bool = True
    #: Whether it is a feedstock's recipe, and so has been built in much this form.
    is_published: bool = False
    #: Whether its pinning names a C compiler of some other kind, whose variables are not known.
    has_foreign_compilers: bool = False
