cmake $CMAKE_ARGS -G Ninja -B build
ninja -C build install
