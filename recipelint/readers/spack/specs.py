"""Parses Spack's spec syntax, such as `hdf5@1.14: +mpi api=v114 %gcc ^[virtuals=mpi] mpich`."""

import re
from functools import lru_cache

from msgspec import structs

from recipelint.model.specs import Setting, Spec, SpecNode

MAX_SPEC_CHARACTERS = 20_000

_WORD = r"\w[\w-]*+"
_NAME = r"\w[\w.-]*+"
_VERSION = r"=?(?>\w[\w.-]*\b)"
_RANGE = rf"(?:(?:{_VERSION})?:(?:{_VERSION}(?!\s*=))?|{_VERSION})"
_VALUE = r"""[\w+*.,:=%^~/\\-]+|'[^']*'|"[^"]*\""""
_PROVIDED = rf"(?:\s*(?P<virtuals>{_WORD}(?:,{_WORD})*+)=(?=\w))?"
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<edge>(?P<sigil>\^|%%?)(?:\[(?P<properties>(?:'[^']*'|"[^"]*"|[^\]'"])*+)\])?{_PROVIDED})
    | @(?P<git>(?:git\.\w[\w./-]*|[0-9a-fA-F]{{40}})(?:=(?P<pinned>{_VERSION}))?)
    | @\s*(?P<versions>{_RANGE}(?:\s*,\s*{_RANGE})*)
    | (?P<switch>(?P<sign>\+\+?|~~?|--?)\s*(?P<variant>{_NAME}))
    | (?P<pair>(?P<key>{_NAME}):?==?(?P<value>{_VALUE}))
    | (?P<name>{_WORD}(?:\.{_WORD})*|\*)
    | (?P<hash>/\w+)
    )""",
    re.VERBOSE | re.ASCII,
)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_EDGE_VIRTUALS = re.compile(r"virtuals=([\w,-]+)")


class SpecError(ValueError):
    pass


@lru_cache(maxsize=16384)
def parse_spec(text: str, legacy: bool = False) -> Spec:
    """Before Spack 1.0 (`legacy`), variants after `%compiler` belonged to the package."""
    if len(text) > MAX_SPEC_CHARACTERS:
        raise SpecError(f"it is longer than the limit of {MAX_SPEC_CHARACTERS} characters")
    nodes = [SpecNode()]
    owner, hashed = 0, {0}
    position, end = 0, len(text.rstrip())
    while position < end:
        token = _TOKEN.match(text, position)
        if token is None:
            raise SpecError(f"{text[position:].split()[0]!r} is not spec syntax")
        position = token.end()
        kind, node = token.lastgroup, nodes[-1]
        if kind == "edge":
            listed = _EDGE_VIRTUALS.search(_QUOTED.sub("", token["properties"] or ""))
            virtuals = token["virtuals"] or (listed[1] if listed else "")
            nodes.append(
                SpecNode("", "", (), token["sigil"][0], tuple(filter(None, virtuals.split(","))))
            )
            if not legacy or token["sigil"] == "^":
                owner = len(nodes) - 1
        elif kind == "name":
            if node.name or node.versions or node.settings:
                raise SpecError(f"{token['name']!r} starts a second spec")
            nodes[-1] = structs.replace(node, name=_unqualified(token["name"]))
        elif kind in ("versions", "git"):
            index = owner if node.versions else -1
            if nodes[index].versions:
                raise SpecError("it gives two versions for one package")
            versions = token["versions"] or token["pinned"] or token["git"]
            nodes[index] = structs.replace(nodes[index], versions="".join(versions.split()))
        elif kind == "hash":
            hashed.add(len(nodes) - 1)
        else:
            nodes[owner] = structs.replace(
                nodes[owner], settings=(*nodes[owner].settings, _setting(token))
            )
    unhashed = [node for index, node in enumerate(nodes) if index not in hashed]
    if not all(node.name or node.versions or node.settings for node in unhashed):
        raise SpecError("a package name must follow ^ or %")
    return Spec(nodes[0], tuple(nodes[1:]))


def _unqualified(name: str) -> str:
    """`builtin.zlib` is zlib, but `1.2` is a version that lost its `@`."""
    return name if name[0].isdigit() else name.rpartition(".")[2]


def _setting(token: re.Match[str]) -> Setting:
    if token["switch"]:
        return token["variant"], token["sign"][0] == "+"
    value = token["value"].strip("'\"")
    if value.lower() in ("true", "false"):
        return token["key"], value.lower() == "true"
    return token["key"], tuple(part.strip() for part in value.split(","))
