cmake $CMAKE_ARGS -B build \
    -DBEAM_USE_FFTW=ON
cmake --build build --target install
