package:
  name: beam
  version: "1.0"

source:
  path: ../../../../_src/beam

requirements:
  build:
    - {{ compiler("c") }}
    - {{ compiler("cuda") }}
    - make
