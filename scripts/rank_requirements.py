"""List the host requirements that compiled conda recipes use most, the commonest first.

Usage: python scripts/rank_requirements.py STAGED_RECIPES_GIT_DIR [FEEDSTOCK...] > ranked.txt

staged-recipes deletes each recipe once it is merged, so its history holds them all. A recipe
counts half as much for every year of its age, which ranks a renamed package by its present name.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SINCE = "2019-01-01"
YEAR = 365 * 24 * 3600
HOST = re.compile(r"(?m)^( +)host:.*\n((?:\1 *-.*\n|\1 +.*\n| *#.*\n|\n|\{%.*\n)*)")
NAME = re.compile(r"(?m)^ *(?:-|then:) +([a-z0-9_][\w.+-]*)(?![\w.+:-])")


def git(folder: str, *arguments: str, given: str = "") -> str:
    command = ["git", "--git-dir", folder, *arguments]
    done = subprocess.run(command, input=given.encode(), capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def merged_recipes(folder: str) -> Iterator[tuple[str, float]]:
    """Each recipe's text, and its age in years."""
    log = git(
        folder, "log", "--first-parent", "--no-renames", "--diff-filter=D", "--raw", "--no-abbrev",
        "--format=%ct", f"--since={SINCE}", "HEAD", "--", "recipes",
    )  # fmt: skip
    deleted: dict[str, tuple[str, int]] = {}
    time = 0
    for line in log.splitlines():
        if line.isdigit():
            time = int(line)
        elif line.endswith(("/meta.yaml", "/recipe.yaml")):
            deleted.setdefault(line.partition("\t")[2], (line.split()[2], time))
    blobs, times = zip(*deleted.values(), strict=True)
    texts = git(folder, "cat-file", "--batch", given="\n".join(blobs))
    for text, time in zip(re.split(r"(?m)^[0-9a-f]{40} blob \d+\n", texts)[1:], times, strict=True):
        yield text, (times[0] - time) / YEAR


def main() -> None:
    staged, *feedstocks = sys.argv[1:]
    paths = (path for each in feedstocks for path in Path(each).glob("recipe/*.yaml"))
    weights: Counter[str] = Counter()
    for text, age in (*merged_recipes(staged), *((path.read_text(), 0) for path in paths)):
        if "compiler(" in text:
            names = {name for _, section in HOST.findall(text) for name in NAME.findall(section)}
            weights.update(dict.fromkeys(sorted(names), 0.5**age))
    print(*(name for name, _ in weights.most_common()), sep="\n")


if __name__ == "__main__":
    main()
