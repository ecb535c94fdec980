cmake ${CMAKE_ARGS} ..
