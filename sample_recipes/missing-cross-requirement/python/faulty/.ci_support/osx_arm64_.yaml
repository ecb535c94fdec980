channel_targets:
- conda-forge main
target_platform:
- osx-arm64
build_platform:
- osx-64
