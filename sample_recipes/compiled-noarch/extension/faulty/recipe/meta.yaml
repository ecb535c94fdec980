package:
  name: beam
  version: "1.0"
build:
  noarch: python
requirements:
  build:
    - {{ compiler('c') }}
  host:
    - python
    - pip
    - setuptools
