"""The machine that a binary is for, from its first bytes."""

import re

from recipelint.model.binaries import Format, Target

ELF_MAGIC = b"\x7fELF"
PE_MAGIC = b"MZ"
#: Each thin Mach-O file's first bytes, with its width and whether it is little-endian.
MACHO_MAGICS = {
    b"\xcf\xfa\xed\xfe": (64, True),
    b"\xce\xfa\xed\xfe": (32, True),
    b"\xfe\xed\xfa\xcf": (64, False),
    b"\xfe\xed\xfa\xce": (32, False),
}
# Java's class files start the same way, and go on with a larger number.
UNIVERSAL = re.compile(b"\xca\xfe\xba[\xbe\xbf]\0\0\0[\1-\x10]")

_ELF_MACHINES = {
    3: "386", 20: "ppc", 21: "ppc64", 22: "s390", 40: "arm", 62: "x86_64", 183: "aarch64",
    243: "riscv",
}  # fmt: skip
_MACHO_MACHINES = {
    7: "386", 12: "arm", 18: "ppc", 0x1000007: "x86_64", 0x100000C: "aarch64", 0x1000012: "ppc64",
}  # fmt: skip


def macho_target(head: bytes) -> Target | None:
    if head[:4] not in MACHO_MAGICS:
        return None
    bits, is_little = MACHO_MAGICS[head[:4]]
    number = int.from_bytes(head[4:8], "little" if is_little else "big")
    return Target(bits, is_little, _MACHO_MACHINES.get(number, f"cpu {number}"), Format.MACHO)


def elf_target(head: bytes) -> Target | None:
    """Only for the machines that packages are made for."""
    if not head.startswith(ELF_MAGIC) or len(head) < 20:
        return None
    is_little = head[5] == 1
    machine = _ELF_MACHINES.get(int.from_bytes(head[18:20], "little" if is_little else "big"))
    return Target(32 * head[4], is_little, machine) if machine else None
