./configure --prefix=$PREFIX \
    --with-cuda=$PREFIX/targets/x86_64-linux \
    --enable-mca-dso=accelerator-cuda,btl-smcuda
make install
