./configure --prefix=$PREFIX \
    --with-cuda
make install
