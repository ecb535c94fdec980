./configure --prefix=$PREFIX \
    --with-cuda LIBS=-lcuda
make install
