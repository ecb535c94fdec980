"""Follows a bash script without running it.

`lexer` and `grammar` make a tree, `evaluator` walks it, and the result is a `model.shell.Trace`.
"""
