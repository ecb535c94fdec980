"""What readers produce and checks judge. Nothing here does I/O."""
