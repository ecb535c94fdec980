cmake $CMAKE_ARGS -DZLIB_ROOT="$BUILD_PREFIX" .
make install
