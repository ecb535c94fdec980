cmake %CMAKE_ARGS% ..
