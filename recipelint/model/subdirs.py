"""conda's names for a system and a machine together, such as `osx-arm64`."""

from recipelint.model.binaries import Format, Target

_FORMATS = {"linux": Format.ELF, "osx": Format.MACHO, "win": Format.PE}
# Where a machine has two names, the first is Linux's and the last that of the others.
_MACHINES = {
    "64": "x86_64", "32": "386", "aarch64": "aarch64", "arm64": "aarch64", "ppc64": "ppc64",
    "ppc64le": "ppc64", "s390x": "s390", "riscv64": "riscv", "armv7l": "arm", "armv6l": "arm",
}  # fmt: skip


def format_for(subdir: str) -> Format | None:
    return _FORMATS.get(subdir.partition("-")[0])


def machine_for(subdir: str) -> str | None:
    return _MACHINES.get(subdir.partition("-")[2]) if format_for(subdir) else None


def runs_on(target: Target, subdir: str) -> bool:
    """Whether code is native there, as far as the name says."""
    if format_for(subdir) not in (None, target.format):
        return False
    if target.machine == machine_for(subdir) == "ppc64":
        return target.little_endian == subdir.endswith("le")
    return machine_for(subdir) in (None, target.machine)


def subdir_of(target: Target) -> str:
    """A machine that conda has no name for keeps its own."""
    system = next(name for name, kind in _FORMATS.items() if kind is target.format)
    names = [f"{system}-{name}" for name in _MACHINES if runs_on(target, f"{system}-{name}")]
    return (names or [f"{system}-{target.machine}"])[0 if target.format is Format.ELF else -1]
