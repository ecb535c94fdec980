cmake $CMAKE_ARGS -B build \
    -DCMAKE_CXX_COMPILER=$SRC_DIR/bin/nvcc_wrapper \
    -DKOKKOS_ENABLE_CUDA=ON
cmake --build build --target install
