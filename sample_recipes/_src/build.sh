#!/usr/bin/env bash
# Usage, in a copy of a sample's faulty or fixed folder: build.sh SCRIPT
#
# Runs a build script on the toy sources, as a builder would. The package lands in ./out, and
# one-function stand-ins for its dependencies in ./host. Needs a C compiler and make.
set -eu
sources=$(cd "$(dirname "$0")" && pwd)
script=$PWD/$1
export CC=${CC:-cc} PREFIX=$PWD/out BUILD_PREFIX=$PWD/host SRC_DIR=$PWD/work
unset CPPFLAGS LDFLAGS LIBS MAKEFLAGS

stand_in() { # file, SONAME, function
    mkdir -p "$(dirname "$BUILD_PREFIX/$1")"
    echo "int $3(void) { return 0; }" |
        $CC -shared -fPIC -x c - -Wl,-soname,"$2" -o "$BUILD_PREFIX/$1"
}
stand_in cuda/lib64/stubs/libcuda.so libcuda.so.1 cuInit
stand_in cuda/lib64/libcudart.so libcudart.so.12 cudaGetDeviceCount
stand_in cuda-11/lib64/libcudart.so libcudart.so.11.0 cudaGetDeviceCount
stand_in homemade/libcuda.so libcuda.so cuInit
stand_in lib/libwave.so libwave.so wave_height
stand_in lib/libgomp.so libgomp.so GOMP_barrier
stand_in lib/libomp.so libomp.so __kmpc_barrier

cp -R "$sources/beam" "$SRC_DIR"
cd "$SRC_DIR"
bash -e "$script" >../build.log 2>&1 || { cat ../build.log >&2; exit 1; }
