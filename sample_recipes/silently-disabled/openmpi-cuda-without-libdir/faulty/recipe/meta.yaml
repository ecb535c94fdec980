package:
  name: openmpi
  version: "5.0.1"

requirements:
  build:
    - {{ compiler("c") }}
  host:
    - cuda-cudart-dev
