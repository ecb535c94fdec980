"""The build requirements in pyproject.toml."""

import re

from recipelint.knowledge.tables import parse_table
from recipelint.model.wants import Sought, System, Want, Wants
from recipelint.readers.source.tree import Tree

_TOP = "pyproject.toml"
_STARTS = {
    "maturin": System.CARGO,
    "scikit-build-core": System.CMAKE,
    "meson-python": System.MESON,
}
#: The first release of setuptools that takes a licence as an SPDX expression.
_SPDX_FROM = "77"


def read(tree: Tree) -> Wants | None:
    if _TOP not in tree.texts:
        return None
    text = tree.texts[_TOP]
    table, found = parse_table(tree.place(_TOP).path, text), Wants()
    system = table.table("build-system")
    has_expression = isinstance(table.table("project").data.get("license"), str)
    # One with a marker is for some platforms or Pythons only.
    for requirement in (each for each in system.texts("requires") if ";" not in each):
        name = re.split(r"[^\w.-]", requirement.strip())[0].lower().replace("_", "-")
        oldest = "".join(re.findall(r"(?:>=|~=) *([\d.]+)", requirement)[:1])
        at = tree.place(_TOP, max(text.find(requirement), 0))
        ceiling = "".join(re.findall(r"<=? *\d[\d.]*", requirement)[:1]).replace(" ", "")
        found.wants.append(Want(Sought.DISTRIBUTION, name, at, oldest=oldest, ceiling=ceiling))
        found.starts += (_STARTS[name],) if name in _STARTS else ()
        if (
            has_expression
            and system.text("build-backend", "").partition(".")[0] == name == "setuptools"
        ):
            at = tree.place(_TOP, max(text.find("\nlicense") + 1, 0))
            found.wants.append(Want(Sought.DISTRIBUTION, name, at, oldest=_SPDX_FROM))
    return found
