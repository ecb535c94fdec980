mkdir -p "$PREFIX/bin"
cp beam "$PREFIX/bin/beam"
