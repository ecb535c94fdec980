mkdir -p $(dirname pkg/lib/libbeam.so.2.6.16); echo 'int beam(void) { return 0; }' | cc -shared -fPIC -x c - -x none -o pkg/lib/libbeam.so.2.6.16 -Wl,-soname,libbeam.so.2.6.16 
