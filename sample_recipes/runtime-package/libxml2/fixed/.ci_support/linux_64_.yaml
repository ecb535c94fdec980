channel_targets:
- conda-forge main
target_platform:
- linux-64
