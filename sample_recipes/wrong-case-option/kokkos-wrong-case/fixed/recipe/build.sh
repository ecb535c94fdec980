cmake $CMAKE_ARGS -B build \
    -DKokkos_ENABLE_OPENMP=ON
cmake --build build --target install
