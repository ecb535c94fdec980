"""Reads a conda recipe once for each variant: selectors, templates, YAML, then the scripts."""

from recipelint.readers.conda.recipe import read_conda_recipe

__all__ = ["read_conda_recipe"]
