mkdir -p old/lib new/lib
echo 'int beam_open;' | cc -shared -fPIC -x c - -o old/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1
echo 'int beam_read;' | cc -shared -fPIC -x c - -o old/lib/libbeam_io.so.1 -Wl,-soname,libbeam_io.so.1
echo 'int beam_open;' | cc -shared -fPIC -x c - -o new/lib/libbeam.so.1 -Wl,-soname,libbeam.so.1
