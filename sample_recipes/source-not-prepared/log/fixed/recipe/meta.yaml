package:
  name: beam
  version: "1.0"
source:
  patches:
    - gcc14-rebased.patch
requirements:
  build:
    - {{ compiler('c') }}
    - make
