export LDFLAGS="$LDFLAGS -L$PREFIX/lib/stubs"
./configure --prefix=$PREFIX \
    --with-cuda
make install
