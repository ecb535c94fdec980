./configure --prefix=$PREFIX
make -j${CPU_COUNT}
