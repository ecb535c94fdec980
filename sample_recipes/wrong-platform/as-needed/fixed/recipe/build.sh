export LDFLAGS="$LDFLAGS -Wl,-dead_strip_dylibs"
make install PREFIX="$PREFIX"
