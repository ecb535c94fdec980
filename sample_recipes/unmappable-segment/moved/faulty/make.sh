mkdir -p $(dirname out/lib/libbeam.so); echo 'int beam(void) { return 0; }' | cc -Wl,-z,separate-code -shared -fPIC -x c - -x none -o out/lib/libbeam.so -Wl,-soname,libbeam.so 
printf '\010' | dd of=out/lib/libbeam.so bs=1 seek=128 conv=notrunc status=none
