args="--enable-shared"
args+="--enable-threads"
./configure --prefix=$PREFIX $args
