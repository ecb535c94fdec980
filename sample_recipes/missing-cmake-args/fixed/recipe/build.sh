cmake ${CMAKE_ARGS} -B build
cmake --build build
