package:
  name: kokkos
  version: "3.1.00"

requirements:
  build:
    - {{ compiler("c") }}
