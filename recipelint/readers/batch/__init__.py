"""Follows a batch file by cmd.exe's rules, into the same trace as a shell script."""
