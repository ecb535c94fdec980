package:
  name: beam
  version: "1.0"
source:
  path: ../src
requirements:
  build:
    - {{ compiler('c') }}
    - make
