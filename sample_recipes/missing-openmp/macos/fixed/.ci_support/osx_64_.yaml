channel_targets:
- conda-forge main
target_platform:
- osx-64
