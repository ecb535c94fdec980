mkdir -p $(dirname wheel/beam/libwave.so.1); echo 'int wave(void) { return 1; }' | cc -shared -fPIC -x c - -x none -o wheel/beam/libwave.so.1 -Wl,-soname,libwave.so.1 
mkdir -p $(dirname wheel/beam/libbeam.so); echo 'int wave(void); int beam(void) { return wave(); }' | cc -shared -fPIC -x c - -x none -o wheel/beam/libbeam.so -Wl,-soname,libbeam.so wheel/beam/libwave.so.1 -Wl,-rpath,'$ORIGIN'
sed -i "s/^Tag.*/Tag: py3-none-manylinux_2_39_$(uname -m)/" wheel/*/WHEEL
