package:
  name: openmpi
  version: "5.0.8"

requirements:
  build:
    - {{ compiler("c") }}
  host:
    - cuda-cudart-dev
