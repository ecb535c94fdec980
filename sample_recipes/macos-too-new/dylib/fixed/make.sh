python3 ../../../_src/foreign.py pkg/lib/libbeam.dylib name=@rpath/libbeam.dylib defines=beam min_os=11.0
