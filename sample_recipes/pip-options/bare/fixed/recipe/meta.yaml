package:
  name: beam
  version: "1.0"
requirements:
  host:
    - python
    - pip
    - setuptools
