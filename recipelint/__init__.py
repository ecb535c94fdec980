"""A linter for Spack and conda build recipes."""

__version__ = "0.1.0"
