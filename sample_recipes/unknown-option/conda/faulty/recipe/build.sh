./configure --prefix=$PREFIX \
    --enable-gauge=$PREFIX/opt/gauge
make install
