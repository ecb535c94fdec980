./configure --prefix=/usr/local
make install
