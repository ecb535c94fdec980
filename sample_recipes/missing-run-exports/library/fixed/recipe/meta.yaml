package:
  name: beam
  version: "1.0"
build:
  run_exports:
    - {{ pin_subpackage('beam') }}
requirements:
  build:
    - {{ compiler('c') }}
    - make
test:
  commands:
    - test -f $PREFIX/lib/libbeam${SHLIB_EXT}
    - test -f $PREFIX/include/beam.h
