"""Follows Python code without running it, keeping the condition under which each thing happens.

Nothing here knows Spack: its specs, packages and helpers are `values.Object`s.
"""

from recipelint.readers.spack.python import definitions, expressions, statements

__all__ = ["definitions", "expressions", "statements"]
