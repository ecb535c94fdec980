cmake ${CMAKE_ARGS} -DCMAKE_INSTALL_PREFIX=$PREFIX -B build
cmake --build build
