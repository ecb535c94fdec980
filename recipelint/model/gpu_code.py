"""Which GPUs the contents of a fat binary, such as `sm_80` and `compute_90`, serve."""

import re

_HELD = re.compile(r"(sm|compute|lto)_(\d+)([af]?)")


def has_code_for(held: set[str], architecture: str) -> bool:
    name, _, kind = architecture.partition("-")
    kinds = ("compute", "lto") if kind == "virtual" else ("sm", "lto")
    # Code with a suffix, as for 90a, is the best that there is for the plain architecture.
    return any(f"{k}_{name}{suffix}" in held for k in kinds for suffix in ("", "a", "f"))


def can_run(held: set[str], architecture: str) -> bool:
    """PTX runs on anything newer, and machine code within its major version."""
    asked = int(architecture.partition("-")[0].rstrip("af"))
    for kind, number, suffix in (m.groups() for m in map(_HELD.fullmatch, held) if m):
        older = int(number)
        same_family = older // 10 == asked // 10
        if older == asked or (
            older < asked and suffix != "a" and (same_family or (kind == "compute" and not suffix))
        ):
            return True
    return False
