package:
  name: beam
  version: "1.0"
requirements:
  build:
    - gxx
    - make
