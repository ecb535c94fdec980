"""Where the `spack lint` extension lies, for Spack's configuration and its entry point."""

from pathlib import Path


def extension_folder() -> str:
    """Inside the installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return str(
        next(f for f in (package / "spack-lint", package.parent / "spack-lint") if f.is_dir())
    )
