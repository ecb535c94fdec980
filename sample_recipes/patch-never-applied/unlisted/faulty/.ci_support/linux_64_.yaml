target_platform:
- linux-64
channel_targets:
- conda-forge main
