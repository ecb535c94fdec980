# recipelint: ignore[stubs-in-rpath] the packager strips it
./configure --prefix="$PREFIX"
make install
