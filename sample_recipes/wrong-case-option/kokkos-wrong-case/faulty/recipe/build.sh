cmake $CMAKE_ARGS -B build \
    -DKokkos_ENABLE_OpenMP=ON
cmake --build build --target install
