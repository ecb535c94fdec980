toolkit=$PREFIX/targets/x86_64-linux
./configure --prefix=$PREFIX \
    --with-cuda=$toolkit \
    --enable-mca-dso
make install
