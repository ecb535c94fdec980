"""Checks on what only a Spack recipe has: its specs, variants and Python."""
