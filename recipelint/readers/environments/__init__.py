"""Reads what a Spack site works in: an environment's spack.yaml, its lock and its store."""
