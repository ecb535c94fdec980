args="--enable-threads"
./configure --prefix=$PREFIX
