"""What a recipe passes, for each way of writing it."""

import pytest

from tests.spack.toys import DECLARED, hook, package, passed, read


@pytest.mark.parametrize(
    ("code", "spec", "expected"),
    [
        ('args.append(self.define("A", True))', "@2.1", "-DA:BOOL=ON"),
        ('args.append(self.define("A", ["x", 1]))', "@2.1", "-DA:STRING=x;1"),
        ('args.append(self.define("A", "+mpi" in spec))', "~mpi", "-DA:BOOL=OFF"),
        ('args.append(self.define_from_variant("MPI"))', "+mpi", "-DMPI:BOOL=ON"),
        ('args.append(self.define_from_variant("A", "io"))', "~mpi", ""),
        ('args.append(self.define_from_variant("A", "std"))', "@2.1", "-DA:STRING=17"),
        ('args.append(self.define_from_variant("A", "libs"))', "libs=c,b", "-DA:STRING=b;c"),
        ('args.append(self.define_from_variant("A", "tag"))', "@2.1", "-DA:STRING={tag}"),
        ('d = self.define\nargs += [d("A", 1)]', "@2.1", "-DA:STRING=1"),
        ('args += ["-D", "A=1"]', "@2.1", "-DA=1"),
        ('args.append("-DA=%s/%d" % (spec["zlib"].prefix, 2))', "@2.1", "-DA={zlib.prefix}/2"),
        ('args.append("-DA=%(x)s" % {"x": "y"})', "@2.1", "-DA=y"),
        (
            'args.append("-D{0}={v}".format("a".upper(), v=self.prefix.lib))',
            "@2.1",
            "-DA={prefix}/lib",
        ),
        ('args.append(f"-DA={spec.version}")', "@2.0", "-DA=2.0"),
        ('args.append("-DA=" + os.path.join(self.prefix, "x"))', "@2.1", "-DA={prefix}/x"),
        ('args.append("-DA=" + ("ON" if "@2:" in spec else "OFF"))', "@1.0", "-DA=OFF"),
        ('args.append("-DA=" + ("+mpi" in spec and "1" or "0"))', "+mpi", "-DA=1"),
        (
            'x = ["a"]\nif "+mpi" in spec:\n  x.append("b")\nargs += ["-DA=" + ";".join(x)]',
            "+mpi",
            "-DA=a;b",
        ),
        (
            'args += [f"-D{v}=1" for v in ("mpi", "shared") if f"+{v}" in spec]',
            "@2.1",
            "-Dshared=1",
        ),
        ('for v in spec.variants["libs"].value:\n  args.append(f"-D{v}=1")', "@2.1", "-Da=1"),
        ('for k, v in {"A": 1}.items():\n  args.append(f"-D{k}={v}")', "@2.1", "-DA=1"),
        (
            'for v in "mpi", "shared":\n  if f"~{v}" in spec:\n    continue\n  args += [v]',
            "@2.1",
            "shared",
        ),
        (
            'for v in "shared", "mpi":\n  if f"+{v}" in spec:\n    break\nargs += [v]',
            "+mpi",
            "shared",
        ),
        ('if spec.satisfies("@:1"):\n  return ["old"]\nargs.append("new")', "@1.0", "old"),
        ('if spec.satisfies("@:1"):\n  return ["old"]\nargs.append("new")', "@2.0", "new"),
        ('args.append("a")\nif "+mpi" in spec:\n  return args\nargs.append("b")', "+mpi", "a"),
        ('if spec.version >= Version("2.1"):\n  args.append("a")', "@2.0", ""),
        ('if spec.variants["std"].value == "14":\n  args.append("a")', "std=14", "a"),
        ('if spec.satisfies("%gcc@:9"):\n  args.append("a")', "%gcc@8.1", "a"),
        ('if spec.satisfies("%gcc@:9"):\n  args.append("a")', "%clang", ""),
        ('if "^zlib@1.2:" in spec:\n  args.append("a")', "^zlib@1.1", ""),
        ('if "hdf5" in spec:\n  args.append("a")', "+mpi", "a"),
        ('if sys.platform == "darwin":\n  args.append("a")', "platform=darwin", "a"),
        ('if os.path.exists("x"):\n  args.append("a")', "@2.1", "a?"),
        ('def add(x, to=args):\n  to.append(x)\nadd("a")', "@2.1", "a"),
        ('args += ["a", "b"]\nargs.remove("a")\nargs.insert(0, "c")', "@2.1", "c b"),
        ("args += other()", "@2.1", "{other()}"),
        ("other(args)", "@2.1", "{other(args)}"),
        ("args = super().cmake_args() + ['a']", "@2.1", "a"),
    ],
)
def test_cmake_args(code, spec, expected):
    assert passed(package(hook(code)), spec) == expected.split()


@pytest.mark.parametrize(
    ("call", "spec", "expected"),
    [
        ('with_or_without("mpi")', "~mpi", "--without-mpi"),
        ('enable_or_disable("pic", variant="shared")', "@2.1", "--enable-pic"),
        ('enable_or_disable("io")', "~mpi", ""),
        ('with_or_without("libs")', "libs=a,b", "--with-a --with-b own-False"),
        ('with_or_without("hdf5", "prefix", "mpi")', "+mpi", "--with-hdf5={hdf5.prefix}"),
        ('with_or_without("mpi", lambda x: x * 2)', "+mpi", "--with-mpi=mpimpi"),
    ],
)
def test_configure_args(call, spec, expected):
    own = 'def with_or_without_c(self, on):\n    return f"own-{on}"'
    text = package(hook(f"args += self.{call}", "configure_args", own), "AutotoolsPackage")
    assert passed(text, spec) == expected.split()


def test_the_first_method_whose_when_holds_is_called():
    body = DECLARED + "\n".join(
        f"{when}def cmake_args(self):\n    return [{word!r}]"
        for when, word in (("", "plain"), ('@when("@1")\n', "one"), ('@when("@:2.0")\n', "two"))
    )
    assert [passed(package(body), f"@{v}") for v in (1.0, 2.0, 2.1)] == [
        ["one"],
        ["two"],
        ["plain"],
    ]


def test_each_build_system_has_its_builder():
    text = package(
        DECLARED + 'build_system("cmake", "meson", default="meson")', "CMakePackage, MesonPackage"
    )
    for builder, name in (("CMakeBuilder", "cmake"), ("MesonBuilder", "meson")):
        text += (
            f"class {builder}({builder}):\n    def {name}_args(self):\n        return ['{name}']\n"
        )
    assert passed(text) == ["meson"]
    assert passed(text, "build_system=cmake") == ["cmake"]


def test_cache_entries_are_defines():
    entries = (
        'args += ["# note", cmake_cache_option("A", "+mpi" in spec), cmake_cache_path("B", "/b")]'
    )
    text = package(hook(entries, "initconfig_package_entries"), "CachedCMakePackage")
    assert passed(text) == ["-DA:BOOL=OFF", "-DB:PATH=/b"]


def test_a_phase_may_run_the_tool_itself():
    body = (
        DECLARED + 'def install(self, spec, prefix):\n    configure("--prefix=" + prefix, *["-a"])'
    )
    assert passed(package(body, "Package")) == ["--prefix={prefix}", "-a"]


def test_a_phase_that_replaces_the_tool_leaves_no_call():
    more = '@when("@1")\ndef cmake(self, spec, prefix):\n    pass'
    text = package(hook('args.append("a")', more=more))
    assert (passed(text, "@1.0"), passed(text, "@2.0")) == ([], ["a"])


def test_the_environment_of_a_call():
    body = """
    def setup_build_environment(self, env):
        env.set("LIBS", "-la -lb")
    def flag_handler(self, name, flags):
        if name == "ldflags":
            flags.append("-L/x")
        return (flags, None, None)
    """
    (call,) = read(package(body)).build.calls
    assert sorted(map(str, call.environment)) == ["LDFLAGS=-L/x", "LIBS=-la", "LIBS=-lb"]


def test_a_flag_stands_on_its_own_line():
    text = package(hook('args += [\n  "-DA=1",\n  "é", "-DB=2",\n]'))
    flag = list(read(text).build.flags)[-1]
    assert text.split("\n")[flag.at.line - 1][flag.at.column - 1 :][: flag.at.width] == '"-DB=2"'
