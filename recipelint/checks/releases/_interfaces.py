"""The symbols that others may have linked against."""

import re

from recipelint.model.binaries import Binary

# What a compiler adds or leaves out as it likes: reserved names, the C++ library's, and locals.
_INCIDENTAL = re.compile(r"_[^Z]|_Z(T[VISTHWChvc]|G[VR]|Z)|_ZN?K?(S[tsaoid]|9__gnu)|.*[.$]")


def interface(library: Binary) -> set[str]:
    groups = (g for g in library.exports if not g.weak and "PRIVATE" not in g.version.upper())
    names = {name for group in groups for name in group.names.each() if not _INCIDENTAL.match(name)}
    # Which GPU kernels get a symbol is up to the compiler.
    return {name for name in names if name[:2] != "_Z"} if library.gpu_code else names
