package:
  name: beam
  version: "1.0"

requirements:
  build:
    - ${{ compiler('c') }}
