"""Checks on a `Built` package: its ELF files, held against the loader and the recipe."""
