package:
  name: beam
  version: "1.0"

requirements:
  build:
    - {{ compiler('c') }}
    - cmake
  host:
    - libnuma  # [linux64 and aarch64]
