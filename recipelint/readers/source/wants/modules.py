"""A list of pkg-config modules, such as `glib-2.0 >= 2.40 gio-2.0`."""

import re
from collections.abc import Iterator

from recipelint.model.conditions import Condition
from recipelint.model.places import Place
from recipelint.model.wants import Sought, Want

_MODULE = re.compile(r"([^\s,<>=!]++)(?:\s*+([<>=!]++)\s*+([^\s,]++))?")


def pkg_config_wants(text: str, at: Place, when: Condition, is_required: bool) -> Iterator[Want]:
    for name, sign, version in _MODULE.findall(text):
        if re.fullmatch(r"[a-zA-Z][\w.+-]*", name) and not name.isupper():
            oldest = version if sign == ">=" and version[0].isdigit() else ""
            yield Want(Sought.PKG_CONFIG, name, at, when, is_required, oldest)
    if text.strip():
        yield Want(Sought.PROGRAM, "pkg-config", at, when, is_required)
