cmake ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release ..
