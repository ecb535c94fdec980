package:
  name: beam
  version: "1.0"
build:
  number: 0
requirements:
  build:
    - {{ compiler('c') }}
  host:
    - r-base
