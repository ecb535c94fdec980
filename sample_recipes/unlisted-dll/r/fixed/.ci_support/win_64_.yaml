target_platform:
- win-64
channel_targets:
- conda-forge main
