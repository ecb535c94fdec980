./configure --prefix="$PREFIX" \
  --disable-shared
make install
