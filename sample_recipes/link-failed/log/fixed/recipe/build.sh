export CFLAGS="$CFLAGS -fcommon"
make install PREFIX="$PREFIX"
