package:
  name: beam
  version: "1.0"
build:
  run_exports:
    - {{ pin_subpackage('beam', max_pin='x') }}
requirements:
  build:
    - {{ compiler('c') }}
    - make
