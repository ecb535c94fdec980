c_compiler:
- gcc
target_platform:
- linux-64
