python3 ../../../_src/foreign.py pkg/lib/libbeam.dylib name=@rpath/libbeam.dylib defines=beam machine=arm64
