mkdir -p out/bin
echo 'int main(void) { return 0; }' | cc -x c - -o out/bin/beam
