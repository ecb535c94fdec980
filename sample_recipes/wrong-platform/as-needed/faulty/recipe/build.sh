export LDFLAGS="$LDFLAGS -Wl,--as-needed"
make install PREFIX="$PREFIX"
