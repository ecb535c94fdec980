python3 ../../../_src/foreign.py out/bin/beam.dll defines=beam uses=malloc:ucrtbased.dll
