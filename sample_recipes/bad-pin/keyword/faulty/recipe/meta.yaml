package:
  name: beam
  version: "1.0"
build:
  run_exports:
    - {{ pin_subpackage('beam', upper_bound='x') }}
requirements:
  build:
    - {{ compiler('c') }}
    - make
