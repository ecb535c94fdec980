cmake %CMAKE_ARGS% -S . -B build
if errorlevel 1 exit 1
cmake --build build --config Release --target install
