mkdir -p $(dirname old/lib/libbeam.so.1); echo 'int getpid(); int beam(void) { return getpid(); }' | cc -shared -fPIC -x c - -x none -o old/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1 
mkdir -p $(dirname new/lib/libbeam.so.1); echo 'int getpid(); int beam(void) { return getpid(); }' | cc -shared -fPIC -x c - -x none -o new/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1 
