cp beam "$PREFIX/bin/beam"
