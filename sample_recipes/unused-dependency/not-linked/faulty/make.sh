mkdir -p $(dirname env/lib/libwave.so.1); echo 'int wave(void) { return 1; }' | cc -shared -fPIC -x c - -x none -o env/lib/libwave.so.1 -Wl,-soname,libwave.so.1 
mkdir -p $(dirname pkg/lib/libbeam.so.1); echo 'int beam(void) { return 0; }' | cc -shared -fPIC -x c - -x none -o pkg/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1 -Wl,--as-needed env/lib/libwave.so.1 -Wl,-rpath,'$ORIGIN'
