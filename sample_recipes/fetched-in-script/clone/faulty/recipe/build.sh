git clone https://example.org/wave.git
make install PREFIX="$PREFIX"
