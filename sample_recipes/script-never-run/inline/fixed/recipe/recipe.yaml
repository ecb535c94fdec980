package:
  name: beam
  version: "1.0"
build:
  script: build.sh
