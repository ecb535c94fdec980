target_platform:
- win-64
