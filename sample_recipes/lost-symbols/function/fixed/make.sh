mkdir -p $(dirname old/lib/libbeam.so.1); echo 'int beam_open, beam_close;' | cc -shared -fPIC -x c - -x none -o old/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1 
mkdir -p $(dirname new/lib/libbeam.so.1); echo 'int beam_open, beam_close, beam_flush;' | cc -shared -fPIC -x c - -x none -o new/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1 
