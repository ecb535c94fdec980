cmake $CMAKE_ARGS -B build \
    -DBEAM_WITH_FFTW=ON
cmake --build build --target install
