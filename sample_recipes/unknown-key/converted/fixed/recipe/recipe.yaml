package:
  name: beam
  version: "1.0"

build:
  noarch: generic
  script: mkdir -p "$PREFIX/share/beam"

requirements:
  run_constraints:
    - wave >=2
