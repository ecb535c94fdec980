c_compiler:
- gcc
c_stdlib:
- sysroot
c_stdlib_version:
- '2.17'
target_platform:
- linux-64
