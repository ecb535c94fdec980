"""The variants of a recipe: those in `.ci_support`, or else from its pinning and our defaults."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from msgspec import Struct, structs

from recipelint.knowledge.conda import Conda
from recipelint.model.conda import Selector
from recipelint.model.places import InputError, Place
from recipelint.model.text import hole
from recipelint.readers.conda.documents import Documents
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.matrices import Matrix, Value
from recipelint.readers.conda.nodes import Node, Scalar, child, text_at
from recipelint.readers.conda.selectors import SelectedText, namespace
from recipelint.readers.files import join, read_text

MAX_VARIANTS = 2_000
MAX_VARIANT_FILE_LINES = 250_000
_CONFIG = "conda_build_config.yaml"
_PLATFORM_KEYS = ("target_platform", "build_platform")
_IF = re.compile(r" *- if: +(.+)")
_NOTHING = Matrix({}, [])


class Variant(Struct, frozen=True):
    name: str
    values: Mapping[str, str]
    file: str
    #: The keys whose values are only our defaults.
    assumed: frozenset[str] = frozenset()
    #: The keys whose values have no quotes.
    plain: frozenset[str] = frozenset()
    is_built: bool = True

    @property
    def platform(self) -> str:
        return self.values["target_platform"]

    @property
    def system(self) -> str:
        return self.platform.partition("-")[0]


#: Resolves the `if` entries in a variants.yaml for a platform.
Resolver = Callable[[str, Node, Variant], Node]


def _is_plain(item: Scalar) -> bool:
    return item.plain


def _is_plain_word(item: Scalar) -> bool:
    """rattler-build puts quotes round the numbers in a conda_build_config.yaml."""
    return item.plain and item.text.isalpha()


@lru_cache(maxsize=8)
def _selected(path: str, text: str) -> SelectedText:
    return SelectedText(path, text, only_comments=True)


@lru_cache(maxsize=32)
def _pinned(path: str, text: str) -> Node:
    """One pinning serves every recipe of a run."""
    document = Documents().read(path, text)
    if document and not isinstance(document, dict):
        raise InputError(path, "not a variant file: it has no keys with lists of values")
    return document


def rendered_files(folder: RecipeFolder) -> list[str]:
    """What conda-smithy wrote, less the hidden files that macOS leaves beside it."""
    support = join(folder.path, "..", ".ci_support")
    names = (name for name in folder.files.names(support) if name[0] != ".")
    return [join(support, name) for name in names if name.endswith((".yaml", ".yml"))]


class Variants:
    def __init__(
        self,
        folder: RecipeFolder,
        conda: Conda,
        resolve: Resolver | None,
        pinning: Sequence[str] = (),
    ) -> None:
        """`resolve` is given for a recipe.yaml; `pinning` names the channel's variant files."""
        self._folder = folder
        self._conda = conda
        self._resolve = resolve
        self._pinning = pinning
        self._config_path = join(folder.path, _CONFIG)
        text = self._text(self._config_path, own=True)
        self._config = SelectedText(self._config_path, text, only_comments=bool(resolve))
        self._own: dict[str, Matrix] = {}
        self._count = 0
        self._lines = 0

    @property
    def selectors(self) -> list[Selector]:
        return [*self._config.selectors, *self._in_the_other_syntax()]

    def _in_the_other_syntax(self) -> Iterator[Selector]:
        """The first in each variant file. The builder takes it for a comment, or for a value."""
        rows = enumerate((line.content for line in self._config.lines), 1)
        for number, found in islice(((n, m) for n, row in rows if (m := _IF.match(row))), 1):
            at = Place(self._config_path, number, found.start(1) + 1, len(found[1]))
            yield Selector(found[1], at, False, f"{_CONFIG} takes only # [...] comments")
        path = join(self._folder.path, "variants.yaml")
        text = self._text(path, own=True) if self._resolve else ""
        for each in SelectedText(path, text, only_comments=True).selectors[:1]:
            yield structs.replace(each, error="variants.yaml takes only if and then", tree=None)

    def from_files(self, paths: list[str]) -> Iterator[Variant]:
        for path in paths:
            name = os.path.splitext(os.path.basename(path))[0]
            given = Matrix.of(self._document(path), _is_plain)
            named = [Value(self._platform_in(name))]
            platform = given.values.setdefault("target_platform", named)[0].text
            given.values.setdefault("build_platform", [Value(self._built_on(platform))])
            # conda-build also reads the recipe's own file, for the keys that were left out.
            for key, values in self._own_matrix(platform).values.items():
                given.values.setdefault(
                    key, values if len(set(values)) == 1 else [Value(hole(key))]
                )
            yield from self._expand(name, given, path)

    def from_defaults(self, platforms: Iterable[str]) -> Iterator[Variant]:
        defaults = self._conda.defaults
        for platform in platforms:
            stated = self._pinned_matrix(platform).under(self._own_matrix(platform))
            values = {
                key: list(map(Value, table.texts(key)))
                for table in (defaults, defaults.table(platform.partition("-")[0]))
                for key in table
                if isinstance(table.data[key], list) and key != "platforms"
            }
            values |= stated.values
            values["target_platform"] = [Value(platform)]
            values["build_platform"] = [Value(self._built_on(platform))]
            assumed = frozenset(values.keys() - stated.values.keys())
            matrix = Matrix(values, stated.zipped)
            for variant in self._expand(platform.replace("-", "_"), matrix, self._config_path):
                yield structs.replace(variant, assumed=assumed)

    def platforms(self, with_windows: bool) -> Iterable[str]:
        """A pinning may list the platforms that its channel builds."""
        usual = self._conda.defaults.texts("platforms") + ("win-64",) * with_windows
        listed = (self._pinned_matrix(each).values.get("target_platform", ()) for each in usual)
        return dict.fromkeys(value.text for values in listed for value in values) or usual

    def _platform_in(self, name: str) -> str:
        """Older variant files have it only in their name."""
        named = (
            p for p in self._conda.platforms if f"{name}_".startswith(p.replace("-", "_") + "_")
        )
        system = name.partition("_")[0]
        return next(named, f"{system if system in ('osx', 'win') else 'linux'}-64")

    @cached_property
    def _build_platforms(self) -> Node | None:
        """A recipe in staged-recipes keeps the file for its future feedstock in its own folder."""
        paths = (join(self._folder.path, above, "conda-forge.yml") for above in ("..", "."))
        path = next(filter(self._folder.files.is_file, paths), None)
        has_key = path and "build_platform" in self._text(path)
        return child(self._document(path), "build_platform") if path and has_key else None

    def _built_on(self, platform: str) -> str:
        builder = text_at(self._build_platforms, platform.replace("-", "_"))
        return builder.replace("_", "-") or platform

    def _text(self, path: str, own: bool = False) -> str:
        text = self._folder.text(path, own)
        if text is None and os.path.basename(path) in self._folder.files.names(join(path, "..")):
            raise InputError(
                path, "not a file, or a link that leads out of the recipe's repository"
            )
        return text or ""

    def _document(self, path: str) -> Node:
        text = self._text(path)
        self._lines += text.count("\n") + text.count(",")
        if self._lines > MAX_VARIANT_FILE_LINES:
            limit = f"{MAX_VARIANT_FILE_LINES:,} lines"
            raise InputError(
                path, f"the variant files together are longer than the limit of {limit}"
            )
        return self._folder.documents.read(path, text)

    def _selecting(self, text: SelectedText, platform: str) -> str:
        switches = self._conda.builders.pinning_switches
        environ = {name: "True" for name, word in switches.items() if word in self._folder.words}
        return text.text(namespace(dict.fromkeys(_PLATFORM_KEYS, platform), self._conda, environ))

    def _with_conditions(self, path: str, document: Node, platform: str) -> Node:
        variant = Variant("", dict.fromkeys(_PLATFORM_KEYS, platform), path)
        return self._resolve(path, document, variant) if self._resolve else document

    def _own_matrix(self, platform: str) -> Matrix:
        if platform not in self._own:
            text = self._selecting(self._config, platform)
            matrix = Matrix.of(self._folder.documents.read(self._config_path, text), _is_plain_word)
            if self._resolve:
                path = join(self._folder.path, "variants.yaml")
                newer = self._with_conditions(path, self._document(path), platform)
                matrix = matrix.under(Matrix.of(newer, _is_plain))
            self._own[platform] = matrix
        return self._own[platform]

    def _pinned_matrix(self, platform: str) -> Matrix:
        """Only the keys that the recipe uses, as conda-smithy would write them."""
        matrix = _NOTHING
        for path in self._pinning:
            text = read_text(self._folder.files, path)
            if text is None:
                raise InputError(path, "no such file")
            document = _pinned(path, self._selecting(_selected(path, text), platform))
            if re.search(r"(?m)^ *- if:", text):
                document = self._with_conditions(path, document, platform)
            is_typed = _is_plain_word if os.path.basename(path) == _CONFIG else _is_plain
            matrix = matrix.under(Matrix.of(document, is_typed))
        implied = self._conda.builders.implied_keys
        wanted = {key for key in matrix.values if self._is_used(key) or implied.fullmatch(key)}
        wanted.add("target_platform")
        return Matrix({k: v for k, v in matrix.values.items() if k in wanted}, matrix.zipped)

    def _expand(self, name: str, matrix: Matrix, path: str) -> Iterator[Variant]:
        """One variant for each combination of the keys that the recipe uses."""
        axes = matrix.axes(self._is_used)
        self._count += axes.size
        if self._count > MAX_VARIANTS:
            raise InputError(path, f"more variants than the limit of {MAX_VARIANTS:,}")
        first = {key: found[0] for key, found in matrix.values.items()}
        for suffix, chosen in axes.combinations():
            row = first | chosen
            plain = frozenset(key for key, value in row.items() if value.plain)
            yield Variant(name + suffix, {k: v.text for k, v in row.items()}, path, plain=plain)

    def _is_used(self, key: str) -> bool:
        language, _, kind = key.partition("_")
        if kind in ("compiler", "compiler_version") and language in self._folder.words:
            return True
        short = {"python": "py", "numpy": "np"}.get(key, key)
        return not self._folder.words.isdisjoint((key, short, key.replace("_", "-")))
