toolkit=$PREFIX/targets/x86_64-linux
./configure --prefix=$PREFIX \
    --with-cuda=$toolkit \
    --with-cuda-libdir=$toolkit/lib/stubs \
    --enable-mca-dso
make install
