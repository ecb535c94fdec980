cmake --install build
copy LICENSE %LIBRARY_PREFIX%
