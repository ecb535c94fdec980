c_compiler:
- clang
c_compiler_version:
- '19'
cuda_compiler:
- None
cuda_compiler_version:
- None
level:
- '1'
mpi:
- nompi
python:
- 3.10.* *_cpython
target_platform:
- osx-arm64
