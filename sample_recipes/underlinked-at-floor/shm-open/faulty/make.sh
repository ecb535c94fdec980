mkdir sysroot; echo 'int puts;' | cc -shared -nostdlib -x c - -o sysroot/libc.so.6 -Wl,-soname,libc.so.6
mkdir -p $(dirname sysroot/librt.so.1); echo 'int shm_open(void) { return 0; }' | cc -shared -fPIC -x c - -x none -o sysroot/librt.so.1 -Wl,-soname,librt.so.1 -nostdlib
mkdir -p $(dirname pkg/lib/libbeam.so); echo 'int shm_open(void); int beam(void) { return shm_open(); }' | cc -shared -fPIC -x c - -x none -o pkg/lib/libbeam.so -Wl,-soname,libbeam.so -nostdlib -Wl,--no-as-needed -Lsysroot -l:libc.so.6
