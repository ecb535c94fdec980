package:
  name: kokkos
  version: "2.6.00"

requirements:
  build:
    - {{ compiler("c") }}
  host:
    - cuda-cudart-dev
