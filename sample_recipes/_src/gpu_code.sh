#!/usr/bin/env bash
# Usage: gpu_code.sh LIBRARY NUMBER. Makes a library whose fat binary lists that architecture.
set -eu
mkdir -p "$(dirname "$1")"
cc -shared -fPIC -x c - -o "$1" <<END
__attribute__((section(".nv_fatbin"), used, aligned(8))) static const unsigned words[22] = {
    0xBA55ED50, 0x100001, 72, 0, 2, 64, 8, [11] = $2,
};
END
