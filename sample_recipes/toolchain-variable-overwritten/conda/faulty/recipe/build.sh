export LDFLAGS="-lrt"
./configure --prefix=$PREFIX
