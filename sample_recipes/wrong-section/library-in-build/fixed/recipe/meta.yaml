package:
  name: beam
  version: "1.0"
requirements:
  build:
    - {{ compiler('c') }}
    - make
  host:
    - libffi
    - zlib
