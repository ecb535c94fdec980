package:
  name: beam
  version: "1.0"
build:
  number: 0
  missing_dso_whitelist:
    - '*/R.dll'
requirements:
  build:
    - {{ compiler('c') }}
  host:
    - r-base
