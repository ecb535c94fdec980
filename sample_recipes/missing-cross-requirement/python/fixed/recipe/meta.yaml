package:
  name: beam
  version: "1.0"
requirements:
  build:
    - {{ compiler('c') }}
    - python  # [build_platform != target_platform]
    - cross-python_{{ target_platform }}  # [build_platform != target_platform]
  host:
    - python
    - pip
    - setuptools
