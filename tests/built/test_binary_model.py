"""What holds of a binary in any format."""

import pytest

from recipelint.model.binaries import library_key, library_stem
from tests.built.test_elf import read
from tests.built.toys import elf


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("pango", "libpango-1.0.so.0 @rpath/libpango-1.0.0.dylib pango-1.0-0.dll"),
        ("png16", "libpng16.so.16 /opt/lib/libpng16.16.dylib LIBPNG16.DLL libpng16.a"),
        ("cudart", "libcudart.so.12 cudart64_12.dll libcudart-9335f6a2.so.12"),
        ("ssl", "libssl.so.3 libssl.3.dylib libssl-3-x64.dll libssl.lib"),
        ("hdf5_hl", "libhdf5_hl.so.310 libhdf5_hl.310.dylib hdf5_hl.dll"),
    ],
)
def test_a_library_has_one_key_on_every_system(key, names):
    assert set(map(library_key, names.split())) == {key}


def test_a_stem_is_the_name_without_folder_and_suffix():
    names = ["/lib/libz.so.1.3", "libz.a", "@rpath/libz.1.3.dylib", "libz.dll"]
    assert set(map(library_stem, names)) == {"libz"}


def test_libraries_named_in_strings_are_kept_only_where_they_were_looked_for():
    strings = b"\0libwave.so.1\0%s/libripple.so\0a.source\0.so\0libc.so.6\0"
    data = elf(["beam"], needs=["libc.so.6"], sections={".rodata": strings})
    assert read(data).mentioned == {"libwave.so.1", "libripple.so"}
    assert read(data, marks=()).mentioned is None


def test_a_symbol_is_defined_by_its_whole_name():
    binary = read(elf(["beam_start", "stop"], ["wave"], weak=["maybe"]))
    assert [binary.defines(name) for name in ("beam_start", "stop", "beam")] == [True, True, False]
    assert list(binary.used()) == ["wave", "maybe"]
