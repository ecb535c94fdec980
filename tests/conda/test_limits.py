"""Past a limit the answer names it, comes quickly and in little memory, and hides nothing else."""

import pytest

from tests.conda.feedstock import META, feedstock
from tests.helpers import capped_check, check, write


def meta(text):
    return {"recipe/meta.yaml": META + text}


def script(text):
    return {"recipe/build.sh": text}


def aliases(form):
    rows = (form.format(n=n + 1, before=n) for n in range(40))
    return meta("a0: &a0 {x: y}\n" + "".join(rows))


DOUBLE = "{% set a = 'x' %}"
EXCESSIVE = {
    "deep yaml": meta("a: " + "[" * 5000 + "]" * 5000 + " # x\nb: c\n"),
    "deep blocks": meta("".join(" " * n + "a:\n" for n in range(300))),
    "aliases": aliases("a{n}: &a{n}\n- *a{before}\n- *a{before}\n"),
    "merges": aliases("a{n}: &a{n} {{<<: *a{before}, b: *a{before}}}\n"),
    "long yaml": meta("a: b\n" * 200_000),
    "jinja loops": meta(
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}"
    ),
    "jinja recursion": meta("{% macro m(n) %}{{ m(n-1) ~ m(n-1) if n }}{% endmacro %}{{ m(60) }}"),
    "power": meta("{{ 9 ** (9 ** 9) }}"),
    "squares": meta("{% set a = 9 %}" + "{% set a = a * a %}" * 40),
    "repeat": meta("{{ 'x' * 10000000000 }}"),
    "doubling": meta(DOUBLE + "{% set a = a ~ a %}" * 40),
    "doubling lists": meta(DOUBLE + "{% set a = [a, a] %}" * 40 + "{{ a }}"),
    "doubling blocks": meta(DOUBLE + "{% set a %}{{ a }}{{ a }}{% endset %}" * 40),
    "padding": meta("{{ 'x'.center(2000000000) }}"),
    "format": meta("{{ '%2000000000d' % 1 }}"),
    "replace": meta("{% set a = 'x' * 99999 %}{{ a | replace('x', a) }}"),
    "v1 power": {"recipe/recipe.yaml": "context:\n  a: ${{ 9 ** 99999999 }}\npackage: {name: a}"},
    "variants": {
        ".ci_support/linux.yaml": "".join(f"k{n}: [a, b]\n" for n in range(30)),
        **script(" ".join(f"$k{n}" for n in range(30))),
    },
    "endless loop": script("while true; do :; done"),
    "doubling variable": script("a=x; while :; do a=$a$a; done"),
    "doubling array": script('a=(x); while :; do a=("${a[@]}" "${a[@]}"); done'),
    "recursive source": script("source $RECIPE_DIR/build.sh"),
    "recursive function": script("f() { f; f; }; f"),
    "braces": script("make " + "{a,b}" * 40),
    "deep shell": script("make " + "$(" * 3000 + ")" * 3000),
    "long script": script("make a b c\n" * 100_000),
    "undecided branches": script(
        "".join(
            f'if [ -f {n} ]; then a="$a -D{n}"; [ -d {n} ] && exit 0; fi\n' for n in range(3000)
        )
    ),
}


@pytest.mark.parametrize("name", EXCESSIVE)
def test_excessive_input(tmp_path, name):
    feedstock(tmp_path / "excessive", files=EXCESSIVE[name])
    feedstock(tmp_path / "other", "./configure --with-a--with-b")
    report = capped_check(tmp_path)
    said = [e["message"] for e in report["errors"]] + [u["reason"] for u in report["undecided"]]
    assert any("limit" in text for text in said), said
    assert "other/recipe/build.sh" in [finding["path"] for finding in report["findings"]]


@pytest.mark.parametrize("test", ["=~ (a+)+b", "== *a*a*a*a*a*a*a*a*a*a*b", "=~ (a|aa){1,99}b"])
def test_a_pattern_that_backtracks_is_left_undecided(tmp_path, test):
    text = f"a={'a' * 90}; [[ $a {test} ]] || ./configure --with-a--with-b"
    assert capped_check(feedstock(tmp_path, text))["findings"] == []


@pytest.mark.parametrize(
    "files",
    [
        script("source $RECIPE_DIR/../../outside.sh"),
        script("source $RECIPE_DIR/link.sh"),
        meta("build:\n  script: {% include '../../outside.sh' ignore missing %}\n"),
        meta("build:\n  script: {% include 'link.sh' ignore missing %}\n"),
        meta("outputs:\n  - name: a\n    script: ../../outside.sh\n"),
    ],
)
def test_nothing_outside_the_repository_is_read(tmp_path, files):
    write(tmp_path, {"outside.sh": "./configure --with-a--with-b"})
    folder = feedstock(tmp_path / "feedstock", files=files)
    (folder / "recipe" / "link.sh").symlink_to(tmp_path / "outside.sh")
    report = check(folder)
    assert (report["findings"], report["errors"]) == ([], [])


def test_an_include_within_the_recipe_is_read(tmp_path):
    files = meta("build:\n  script: {% include 'line' %}\n") | {
        "recipe/line": "./configure --with-a--with-b"
    }
    (finding,) = check(feedstock(tmp_path, files=files), "--select", "malformed-flag")["findings"]
    assert (finding["rule"], finding["line"]) == ("malformed-flag", 12)
