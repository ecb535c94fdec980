"""Reads built files: folders, single ELF files, conda packages and Spack prefixes."""
