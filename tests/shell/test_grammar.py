"""A script parses exactly if `bash -n` accepts it."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipelint.readers.shell.parser import parse_script
from recipelint.readers.shell.source import Source


def bash_accepts(script):
    done = subprocess.run(
        ["bash", "-O", "extglob", "-n"], input=script.encode(), capture_output=True
    )
    return all(b"warning:" in line for line in done.stderr.splitlines())


def error_in(script):
    parsed = parse_script(Source("build.sh", script))
    return None if parsed.body else parsed.contents.faults[-1]


VALID = [
    "f ( ) { ( case a in b ) c ;; esac ) }",
    "function f { a ; } > b \n function g ( ) \n ( a )",
    "if a ; then b & elif ! c | d ; then { e ; } else ( f ) fi | g",
    "case in in ( esac | if ) ;& in ) a ;;& * ) \n esac ; case a \n in esac",
    "for in in in do done ; do a ; done ; for a do b ; done ; select a in b ; { c ; }",
    "while a && \n b || \n c ; do d ; done < <(a) ; until a \n do b ; done",
    "a=1 f then } ; declare -a x=( y \n z ) ; eval x=(y)",
    "time \n ! \n time -p ! a |& \n b",
    "a <<END && \n if \n\nEND\n b $( c ) $( ) &> e",
]
#: Bash finds some faults within these only when it runs them.
LOOSELY_CHECKED = [
    "((a) ; b) ; c $((d) ; e) ; for (( ; ; )) do (( 1 )) ; done",
    "h ( ) [[ a ]] ; until [[ a ]] do b ; done",
    "coproc name { a ; } ; coproc a b {fd}> c",
]


@pytest.mark.parametrize("script", VALID + LOOSELY_CHECKED)
def test_what_bash_accepts_is_accepted(script):
    assert bash_accepts(script)
    assert error_in(script) is None


@pytest.mark.parametrize(
    ("script", "line", "detail"),
    [
        ("a\nif b; then\nc", 2, "if has no fi"),
        ("a\nif b\nc\nfi", 2, "if has no then"),
        ("if a; then b\nelse if c; then d\nfi", 2, "`else if` needs a fi of its own"),
        ("if a; then\nb\nelse\nfi", 3, "else has no command in it"),
        ("for x in a; do\nif b; then c\ndone", 3, "unexpected done"),
        ("for x in a b; echo; done", 1, "unexpected echo"),
        ("while a; do\nb", 1, "do has no done"),
        ("a\ncase x in a) b", 2, "case has no esac"),
        ("f() {\na }", 1, "{ has no }"),
        ("x += (1)", 1, "unexpected ("),
        ("a && && b", 1, "unexpected &&"),
        ("a |\n", 2, "unexpected end of line"),
        ("echo 'a", 1, "no closing '"),
        ('echo "$(a"', 1, "no closing"),
        ("[[ a b ]]", 1, "in [[ ]]"),
        ("[[ a == b]]", 1, "[[ has no closing ]]"),
        ("x=(a", 1, "the array x has no closing )"),
    ],
)
def test_what_bash_rejects_is_explained(script, line, detail):
    assert not bash_accepts(script)
    fault = error_in(script)
    assert fault.at.line == line
    assert fault.detail.startswith(detail)


TOKENS = ["a", "\n", ";", ";;", "&", "&&", "|", "(", ")", "{", "}", "!", ">", "in", "do", "done"]
TOKENS += ["if", "then", "else", "fi", "for", "case", "esac", "function", "x=1", "x=(y)", ""]


@settings(max_examples=settings().max_examples * 3)
@given(st.sampled_from(VALID), st.data())
def test_a_changed_token_is_judged_as_bash_judges_it(script, data):
    tokens = script.split(" ")
    start = data.draw(st.integers(0, len(tokens)))
    tokens[start : start + data.draw(st.integers(0, 1))] = [data.draw(st.sampled_from(TOKENS))]
    changed = " ".join(tokens)
    assert (error_in(changed) is None) == bash_accepts(changed)


def test_subshells_that_look_like_arithmetic_are_not_tried_twice_at_each_level():
    assert error_in("a " + "$((b " * 30 + ") )" * 30) is None
