make install PREFIX="$PREFIX"
