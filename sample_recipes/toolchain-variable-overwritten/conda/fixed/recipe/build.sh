export LDFLAGS="${LDFLAGS} -lrt"
./configure --prefix=$PREFIX
