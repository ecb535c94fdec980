mkdir -p out/lib
echo 'int beam;' | cc -shared -fPIC -x c - -o out/lib/libbeam.so.1.2 -Wl,-soname,libbeam.so.1
ln -s libbeam.so.1.2 out/lib/libbeam.so
