./configure --prefix=$PREFIX --with-hwloc=$PREFIX
