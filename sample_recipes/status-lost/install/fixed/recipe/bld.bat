cmake --install build
if errorlevel 1 exit 1
copy LICENSE %LIBRARY_PREFIX%
