"""What the files round a recipe say of where it is built."""

import re
from collections.abc import Sequence

from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.variants import Variant
from recipelint.readers.files import join

# conda-forge asks every recipe for maintainers. The other keys are bioconda's.
_MAINTAINERS = re.compile(r"(?m)^ +recipe-maintainers:")
_OTHER_CHANNEL = re.compile(r"(?m)^ +(identifiers|additional-platforms|skip-lints|container):")
_OVERLINKING = re.compile(r"(?i)\berror_overlinking: *(true|yes)")


def is_conda_forge(folder: RecipeFolder, variants: Sequence[Variant]) -> bool:
    """Other channels use conda-forge's tools too, so the channel uploaded to counts first."""
    targets = {variant.values.get("channel_targets", "").partition(" ")[0] for variant in variants}
    if targets - {""}:
        return "conda-forge" in targets
    names = folder.files.names(folder.root)
    if "conda-forge.yml" in names:
        return True
    text = folder.sources[folder.main]
    is_lone = ".git" not in names and not _is_in_a_collection(folder)
    return is_lone and bool(_MAINTAINERS.search(text) and not _OTHER_CHANNEL.search(text))


def _is_in_a_collection(folder: RecipeFolder) -> bool:
    """A channel's whole repository, as it is downloaded without git."""
    above = (join(folder.path, *[".."] * levels) for levels in (2, 3, 4))
    return any({"README.md", "recipes"} <= set(folder.files.names(path)) for path in above)


def stops_at_overlinking(folder: RecipeFolder, is_feedstock: bool) -> bool:
    """staged-recipes always does, and a feedstock only if its settings say so."""
    settings = (
        folder.text(join(folder.root, "conda-forge.yml"), own=False) if is_feedstock else None
    )
    return settings is None or bool(_OVERLINKING.search(settings))


def lies_beside(folder: RecipeFolder, name: str) -> bool:
    """Whether the same channel has a recipe of that name, perhaps in a folder for each version."""
    return any(name in folder.files.names(join(folder.path, up)) for up in ("..", "../.."))


def system_packages(folder: RecipeFolder) -> tuple[str, ...]:
    """What conda-forge installs into its Linux image before the build."""
    text = folder.text(join(folder.path, "yum_requirements.txt"), own=False) or ""
    return tuple(word for line in text.split("\n") for word in line.partition("#")[0].split())
