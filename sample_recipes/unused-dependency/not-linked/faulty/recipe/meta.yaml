package:
  name: beam
  version: "1.0"
requirements:
  host:
    - wave
