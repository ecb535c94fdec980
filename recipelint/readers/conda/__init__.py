"""Reads a conda recipe once for each variant: selectors, templates, YAML, then the scripts.

It starts in `recipe`. Nothing is imported here, since Spack's environments need only the YAML.
"""
