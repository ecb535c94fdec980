mkdir -p out/bin
echo 'int main(void) { return 0; }' | cc -x c - -o out/bin/beam \
    -Wl,--dynamic-linker=/build/beam_1700000000/_build_env/sysroot/lib64/ld-linux-x86-64.so.2
