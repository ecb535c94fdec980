args="--enable-threads"
./configure --prefix=$PREFIX $args
