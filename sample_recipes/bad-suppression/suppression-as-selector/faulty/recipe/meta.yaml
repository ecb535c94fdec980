package:
  name: beam
  version: "1.0"

requirements:
  run:
    - libbeam  # recipelint: ignore[underlinked] loaded by the host program
