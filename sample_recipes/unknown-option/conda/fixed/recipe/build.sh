./configure --prefix=$PREFIX \
    --with-gauge=$PREFIX/opt/gauge
make install
