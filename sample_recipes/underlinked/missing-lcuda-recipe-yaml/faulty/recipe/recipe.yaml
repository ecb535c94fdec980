package:
  name: beam
  version: "1.0"

source:
  path: ../../../../_src/beam

build:
  script: build.sh

requirements:
  build:
    - ${{ compiler("c") }}
    - if: cuda_compiler_version != "None"
      then: ${{ compiler("cuda") }}
    - make
