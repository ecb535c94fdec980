"""The evaluator gives a tool the same arguments as real bash does."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipelint.model.conditions import OFF, ON
from tests.shell.oracle import ours, trace_of, under_bash

SCRIPTS = r"""
tool a "b c" 'd e' f\ g "" x""y $spaced "$spaced" $empty "$empty" pre$spaced"post"
tool "a\"b" "\$x" '\n' $'a\tb' "a\b" a#b # comment
tool --long\<newline>word one \<newline>  two `# a comment` \<newline> three
a=1 b=2<newline>tool $a $b
a="--x"; a="$a --y"; a+=" --z"; a+=--glued; tool $a
x=(a "b c" $spaced); x+=(d); tool "${x[@]}" "${x[*]}" ${x[@]} $x ${x[1]} ${#x[@]} "${x[-1]}"
x=(); tool "${x[@]}" ${x[@]+"${x[@]}"} "pre${x[@]}"; x=(1 "2 3"); tool ${x[@]+"${x[@]}"} "a${x[@]}b"
x=(a b c d); x[1]=B; tool "${x[@]:1:2}" "${x[@]/#/-D}" "${x[@]/%/=ON}" "${!x[@]}"
x=scalar; x+=(more); tool "${x[@]}"; unset x; tool "${x[@]}" end
declare -A m=([a]=1 [b]="2 3"); m[c]=4; k=b; tool "${m[$k]}" "${m[c]}" "${m[z]}"
tool ${none:-a b} "${none:-a b}" ${none-"c d"} ${empty-x} ${empty:-y} ${platform:+on} ${none:+on}
: ${fresh:=made}; tool $fresh ${fresh:?} "${none+x}"
tool ${version%.*} ${version%%.*} ${version#*.} ${version##*.} ${version//./} ${version/./_}
tool ${version:0:2} ${version:3} ${version: -1} ${version:1:-2} ${#version}
tool ${platform^^} ${platform^}
tool ${platform/#linux/L} ${platform/%64/X} ${platform//[0-9]/n} "${spaced// /;}"
name=platform; tool ${!name}
tool lib{a,b}.so {1..3} {x} "{a,b}" a{b,{c,d}}e {,-}z
tool $((1 + 2 * 3)) $((7 / 2)) $((-7 % 3)) $((2 ** 5)) $((1 < 2 ? 10 : 20)) $((010)) $((10#08))
i=1; ((i++)); ((i += 2)); let i=i*2; ((i > 7)) && tool $i
[[ $platform == linux-* ]] && tool glob; [[ $platform == "linux-*" ]] || tool quoted
[[ $platform = @(osx|linux)-64 && ! -z $version || -n $none ]] && tool yes
[[ $version =~ ^([0-9]+)\.([0-9]+) ]] && tool ${BASH_REMATCH[1]} ${BASH_REMATCH[2]}
[[ $version =~ "12.9" ]] && tool a; [[ $platform =~ ^(osx|win) ]] || tool b
[[ $version > 11 ]] && tool a; [[ 10 -gt 9 ]] && tool b; [[ $version -gt 9 ]] || tool c
[[ -v platform && ! -v none ]] && tool set; [[ $none -eq 0 ]] && tool zero
[ "$platform" = linux-64 -a -z "$none" ] && tool a; [ $none = x ] || tool b; [ -n $none ] && tool c
[ ! "$empty" ] && tool a; [ ] || tool b; test 1 -lt 2 && tool c; [ \( a = b \) -o 1 ] && tool d
[ $spaced = x ] || tool many; [ "$platform" == linux-* ] || tool nopattern; [ a =~ a ] || tool no
case $platform in osx-*) tool a;; linux-64|win-*) tool b;& x) tool c;; *) tool d;; esac
case $version in (12.[89]*) tool a;;& 12*) tool b<newline>esac
if false; then tool a; elif [ -n "$platform" ]; then tool b; else tool c; fi
for x in a "b c" $spaced; do tool $x; done
for x in 1 2 3 4; do [[ $x == 2 ]] && continue; [[ $x == 4 ]] && break; tool $x; done
for a in 1 2; do for b in 1 2; do tool $a$b; continue 2; done; done
for ((i = 0; i < 3; i++)); do tool $i; done; n=0; until [ $n -ge 2 ]; do n=$((n + 1)); tool $n; done
f() { local x=$1; shift; tool $x "$@" $#; x=inner; }; x=outer; f a "b c" d; tool $x
function g { [[ $1 == a ]] && return 0; return 1; }; g a && tool one; g b || tool two
f() { for x; do tool $x; done; }; f 1 2; set -- p "q r"; tool "$2" "${@:2}" "$*"
f() { echo --from $1; }; tool $(f x) "$(f y)" `f z`
x=1; (x=2; tool $x; exit 0; tool no); tool $x; { x=3; }; tool $x
tool before; [[ -n $platform ]] && exit 0; tool after
(exit 3) || tool failed; ! true || tool negated
cat <<EOF >/dev/null<newline>tool hidden $platform<newline>EOF<newline>tool shown
cat <<-'END' | cat<newline>	tool "unbalanced<newline>	END<newline>tool shown
command="tool --a"; $command --b; parts=(tool "c d"); "${parts[@]}" e
eval "tool $platform 'x y'"; eval 'v=$version'; tool $v
x=1 tool $x; tool "$x"; export y="a b" z=c; tool $y $z
tool a > /dev/null b 2>&1 c; time tool timed
IFS=. read -r major minor <<< "$version"; tool $major $minor
read -ra words <<< "$spaced"; tool ${words[2]}
tool $(echo $version | cut -d. -f1) $(echo $version | cut -d . -f 1-2)
tool $(echo $platform | tr a-z A-Z)
tool $(basename /a/b.c) $(dirname /a/b) $(echo $version | tr -d .) $(echo $platform | sed s/-/_/)
tool "$(printf '%s;' a b)"; printf -v out '%s-%s' x y; tool $out
f() {( tool $1 )}; f a; g() (tool b); g; h() if true; then tool c; fi; h
! false | true || tool negated; for x in a b; { tool $x; }; time -p tool timed
tool "$(case $platform in linux*) echo penguin;; esac)"
""".strip().split("\n")


@pytest.mark.parametrize("line", SCRIPTS)
def test_written_scripts(line):
    script = line.replace("<newline>", "\n")
    expected = under_bash(script)
    assert expected
    assert ours(script) == expected


names = st.sampled_from(["a", "b", "platform", "version", "spaced", "empty"])
targets = st.sampled_from(["a", "b"])
plain = st.sampled_from(["x", "--with-y", "-DZ=1", "linux-64", "12", "."])
expansions = st.one_of(
    st.builds("${{{}}}".format, names),
    st.builds("${{{}{}{}}}".format, names, st.sampled_from([":-", "-", ":+", "+"]), plain),
    st.builds("${{{}{}}}".format, names, st.sampled_from(["%.*", "##*-", "//./_", ":1:3", "^^"])),
    st.sampled_from(["${list[@]}", "${list[1]}", "${list[*]}"]),
)
in_quotes = st.lists(plain | expansions | st.just(" "), max_size=3).map("".join)
atoms = plain | expansions | in_quotes.map('"{}"'.format) | st.just("'p q'")
words = st.lists(atoms, min_size=1, max_size=2).map("".join)
lines = st.lists(words, max_size=3).map(" ".join)
tests = st.one_of(
    st.builds("[[ ${} == {} ]]".format, names, st.sampled_from(["linux-*", "*x*", '"12"*', "x"])),
    st.builds('[ {} "${}" ]'.format, st.sampled_from(["-n", "-z"]), names),
    st.builds("[ ${} != {} ]".format, st.sampled_from(["platform", "empty", "spaced"]), plain),
    st.sampled_from(["[ -f present ]", "[ -f absent ]"]),
)
simple = st.one_of(
    lines.map("tool {}".format),
    st.builds("{}{}{}".format, targets, st.sampled_from(["=", "+="]), words),
    st.builds('{0}="${0} {1}"'.format, targets, plain),
    st.builds("list{}({})".format, st.sampled_from(["=", "+="]), lines),
    targets.map("unset {}".format),
)


def compound(inner):
    block = st.lists(inner, min_size=1, max_size=3).map("\n".join)
    return st.one_of(
        st.builds("if {}; then\n{}\nelse\n{}\nfi".format, tests, block, block),
        st.builds("{} {} {{\n{}\n}}".format, tests, st.sampled_from(["&&", "||"]), block),
        st.builds("for b in {}; do\n{}\ndone".format, lines, block),
        st.builds("case ${} in\nlinux*) {};;\n*) {};;\nesac".format, names, block, block),
        st.builds("(\n{}\n)".format, block),
        st.builds("{} && exit 0".format, tests),
    )


scripts = st.lists(st.recursive(simple, compound, max_leaves=6), min_size=1, max_size=5).map(
    lambda statements: "\n".join([*statements, 'tool $a "$b" "${list[@]}"'])
)


@settings(max_examples=settings().max_examples * 3)
@given(scripts)
def test_generated_scripts(tmp_path_factory, script):
    """With the undecided file tests settled as bash finds them, whatever is known is the same."""
    folder = tmp_path_factory.getbasetemp()
    (folder / "present").touch()
    trace = trace_of(script)
    words = [word for command in trace.commands for word in command.words]
    axes = {axis for item in (*trace.commands, *words) for axis in item.when.axes}
    if all(word.marked.isascii() for word in words) and all(
        "time, -f" in axis.name for axis in axes
    ):
        found = ours(script, lambda axis: ON if "present" in axis.name else OFF)
        assert found == under_bash(script, folder)
    else:
        assert re.search(r"-f (present|absent)", script)


FRAGMENTS = re.findall(r"\w+|\$[{(]+|\S\S?| ", " ".join(SCRIPTS))


@settings(max_examples=settings().max_examples * 3)
@given(st.lists(st.sampled_from([*sorted(set(FRAGMENTS)), "\n", " ", " ", ";"]), max_size=25))
def test_any_text_is_followed_or_explained(fragments):
    trace = trace_of("".join(fragments))
    assert trace.gaps or not trace.scripts[0].faults or trace.scripts[0].faults[-1].detail == ""


@given(st.sampled_from(SCRIPTS), st.data())
def test_damaged_scripts_do_not_crash(script, data):
    start = data.draw(st.integers(0, len(script)))
    stop = start + data.draw(st.integers(0, 3))
    insert = data.draw(st.sampled_from(["", "$(x)", "${", "[", "\n", "\\", "'", "-1", "@"]))
    assert trace_of((script[:start] + insert + script[stop:]).replace("<newline>", "\n")).scripts
