./configure --prefix="$PREFIX"
make install
