./configure --prefix=$PREFIX \
    --with-zlib
make install
