cuda_compiler_version:
- None
target_platform:
- linux-64
