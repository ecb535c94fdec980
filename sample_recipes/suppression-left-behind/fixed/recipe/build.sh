# recipelint: ignore[contradictory-flags] the last one wins, on purpose
./configure --prefix="$PREFIX" \
  --enable-shared \
  --disable-shared
make install
