package:
  name: beam
  version: "1.0"

source:
  path: ../src
  patches:
    - gcc15.patch
