target_platform:
- osx-arm64
