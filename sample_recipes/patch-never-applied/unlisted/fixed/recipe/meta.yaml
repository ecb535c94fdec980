package:
  name: beam
  version: "1.0"
source:
  path: ../src
  patches:
    - paths.patch
requirements:
  build:
    - {{ compiler('c') }}
    - make
