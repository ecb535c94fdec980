mkdir -p $(dirname host/libwave.so.1); echo 'int wave(void) { return 1; }' | cc -shared -fPIC -x c - -x none -o host/libwave.so.1 -Wl,-soname,libwave.so.1 
mkdir -p $(dirname old/lib/libbeam.so.1); echo 'int core;' | cc -shared -fPIC -x c - -x none -o old/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1 
mkdir -p $(dirname old/lib/beam/wave.so); echo 'int wave(void); int beam(void) { return wave(); }' | cc -shared -fPIC -x c - -x none -o old/lib/beam/wave.so -Wl,-soname,wave.so host/libwave.so.1
cp -R old new
rm new/lib/beam/wave.so
