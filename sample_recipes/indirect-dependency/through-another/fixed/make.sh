mkdir -p $(dirname env/lib/libwave.so.1); echo 'int wave(void) { return 1; }' | cc -shared -fPIC -x c - -x none -o env/lib/libwave.so.1 -Wl,-soname,libwave.so.1 
mkdir -p $(dirname env/lib/libfetch.so.1); echo 'int fetch;' | cc -shared -fPIC -x c - -x none -o env/lib/libfetch.so.1 -Wl,-soname,libfetch.so.1 
mkdir -p $(dirname pkg/lib/libbeam.so.1); echo 'int wave(void); int beam(void) { return wave(); }' | cc -shared -fPIC -x c - -x none -o pkg/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1 env/lib/libwave.so.1 -Wl,-rpath,'$ORIGIN'
