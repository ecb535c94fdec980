c_compiler:
- gcc
cuda_compiler:
- cuda-nvcc
cuda_compiler_version:
- '12.9'
target_platform:
- linux-64
