cmake $CMAKE_ARGS -B build \
    -DCMAKE_CXX_COMPILER=$SRC_DIR/bin/nvcc_wrapper \
    -DKOKKOS_ENABLE_CUDA=ON \
    -DKOKKOS_CUDA_DIR=$PREFIX
cmake --build build --target install
