"""A log of 1 GB, beside the least that a Python program can do with it: look at each line."""

import sys

from benchmarks.measure import Bench, Row

LOG_BYTES = 1 << 30
STAMP = "2024-05-01T10:11:12.1234567Z "
COMPILE = "libtool: compile: cc -DHAVE_CONFIG_H -I. -I../include -O2 -c src/f{0}.c -o f{0}.o\n"
WARNING = "src/f{0}.c:12:5: \x1b[01;35m\x1b[Kwarning:\x1b[m\x1b[K unused variable 'x' [-Wunused]\n"
FLOOR = "import re; s = re.compile('cannot find|undefined').search; any(map(s, open('build.log')))"


def row(bench: Bench) -> Row:
    block = "".join(STAMP + (COMPILE if n % 5 else WARNING).format(n) for n in range(10_000))
    log = bench.scratch / "log/build.log"
    log.parent.mkdir()
    with open(log, "w") as file:
        file.writelines([block] * (LOG_BYTES // len(block)))
        file.write(f"{STAMP}ld: cannot find -lcuda\n")
    ours, _ = bench.lint("--log", log.name, cwd=log.parent)
    if "cannot-find-library" not in (bench.scratch / "stdout").read_text():
        raise RuntimeError("the fault at the end of the log was not found")
    floor = bench.peer(sys.executable, "-c", FLOOR, cwd=log.parent)
    log.unlink()
    return Row("A build log of 1 GB", ours, "one regular expression on each line", floor, 3)
