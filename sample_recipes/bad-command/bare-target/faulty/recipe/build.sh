cmake $CMAKE_ARGS -G Ninja -B build
cmake --build build install
