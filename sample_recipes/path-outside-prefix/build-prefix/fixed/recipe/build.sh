cmake $CMAKE_ARGS -DZLIB_ROOT="$PREFIX" .
make install
