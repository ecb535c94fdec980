c_compiler:
- gcc
c_compiler_version:
- '14'
cuda_compiler:
- cuda-nvcc
cuda_compiler_version:
- '12.9'
level:
- '3'
mpi:
- openmpi
python:
- 3.12.* *_cpython
target_platform:
- linux-64
