cmake $CMAKE_ARGS .
