cmake $CMAKE_ARGS -G Ninja ..
