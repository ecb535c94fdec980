target_platform:
- linux-64
gpu:
- cuda
