# recipelint: ignore[contradictory-flags] the last one wins, on purpose
./configure --prefix="$PREFIX" \
  --disable-shared
make install
