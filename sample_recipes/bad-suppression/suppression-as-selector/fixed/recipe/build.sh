# recipelint: ignore[stub-in-rpath] the packager strips it
./configure --prefix="$PREFIX"
make install
