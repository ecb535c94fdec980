# Links a toy program against a toy stub of the driver, as the build would.
mkdir stubs
echo 'int cuInit(unsigned flags) { return 0; }' | cc -shared -fPIC -xc - -o stubs/libcuda.so
echo 'int cuInit(unsigned); int main(void) { return cuInit(0); }' > beam.c
set -x
cc beam.c -o beam -Lstubs -lcuda
