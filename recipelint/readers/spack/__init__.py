"""Reads Spack's `package.py` files without importing them, and without Spack."""

from recipelint.readers.spack.reader import SpackReader

__all__ = ["SpackReader"]
