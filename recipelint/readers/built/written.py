"""The absolute paths in the installed files that later builds and shells read."""

import re
from itertools import islice

from recipelint.model.packages import WrittenPath

#: Of each file. What follows in a longer one is mostly a payload.
MAX_WRITTEN_BYTES = 1 << 20
MAX_WRITTEN_PATHS = 2_000

_FOR_BUILDS = re.compile(r"\.(cmake|pc|la|prl|pri|mk|sh|bat)$|(^|/)(Makefile|Makeconf)[^/]*$")
_MAY_BE_SCRIPT = re.compile(r"(^|/)(s?bin|libexec|Scripts)/")
# It starts with the slash, which is quick to find, and then looks back at what stands before it.
_PATH = re.compile(
    r"/(?:(?<![\w.)}/>@*%]/)(?<!\w\w:/)|(?<=-[BFIL]/)|(?<=-isystem/))"
    r"/?[\w.+@~-]{1,255}+(?:/+[\w.+@~-]{1,255}+){1,60}+"
)
_COMMENT = re.compile(r"[ \t]*(#(?!!)|::|(?i:@?rem ))")
_LEAD = re.compile(r"""[^\s"';]*""")
_SHEBANG = re.compile(r"#! ?")
_LONGEST_LEAD = 40


def may_be_written(path: str) -> bool:
    return bool(_FOR_BUILDS.search(path) or _MAY_BE_SCRIPT.search(path))


def is_written(path: str, head: bytes) -> bool:
    return may_be_written(path) and (head.startswith(b"#!") or bool(_FOR_BUILDS.search(path)))


def written_paths(content: bytes) -> tuple[WrittenPath, ...]:
    """Each once, at its first place outside a comment."""
    text = content.decode(errors="replace").replace("\\", "/")
    found: dict[str, WrittenPath] = {}
    line, counted, line_start = 1, 0, 0
    for match in islice(_PATH.finditer(text), 10 * MAX_WRITTEN_PATHS):
        start = match.start()
        line += text.count("\n", counted, start)
        line_start = max(line_start, text.rfind("\n", counted, start) + 1)
        counted = start
        path = re.sub("//+", "/", match[0])
        if path not in found and not _COMMENT.match(text, line_start, line_start + 100):
            before = _LEAD.match(text[max(line_start, start - _LONGEST_LEAD) : start][::-1])
            lead = before[0][::-1] if before else ""
            lead = "#!" if _SHEBANG.fullmatch(text, 0, start) else lead
            found[path] = WrittenPath(path, line, start - line_start + 1, lead)
    return tuple(islice(found.values(), MAX_WRITTEN_PATHS))


def read_written(root: str, path: str) -> tuple[WrittenPath, ...]:
    """Of a regular file on disk."""
    if not may_be_written(path):
        return ()
    with open(f"{root}/{path}", "rb") as file:
        is_text = is_written(path, file.peek(2))
        return written_paths(file.read(MAX_WRITTEN_BYTES)) if is_text else ()
