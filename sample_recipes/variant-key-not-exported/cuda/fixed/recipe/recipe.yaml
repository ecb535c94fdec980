package:
  name: beam
  version: "1.0"
build:
  number: 0
  variant:
    use_keys: [gpu]
