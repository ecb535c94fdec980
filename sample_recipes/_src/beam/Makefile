include config.mk

SHARED = $(CC) -shared -fPIC $(LDFLAGS)

install: $(parts)

library:
	mkdir -p "$(prefix)/lib"
	$(SHARED) $(CPPFLAGS) beam.c -Wl,-soname,libbeam.so.1 -o "$(prefix)/lib/libbeam.so.1" $(CORE_LIBS)
	ln -sf libbeam.so.1 "$(prefix)/lib/libbeam.so"

archive: library
	$(CC) -c $(CPPFLAGS) beam.c
	$(AR) rc "$(prefix)/lib/libbeam.a" beam.o

plugin:
	mkdir -p "$(prefix)/lib/beam"
	$(SHARED) -DBEAM_CUDA beam.c -o "$(prefix)/lib/beam/cuda.so" $(LIBS)

program: library
	mkdir -p "$(prefix)/bin"
	$(CC) $(LDFLAGS) main.c -o "$(prefix)/bin/beam" -L"$(prefix)/lib" -lbeam
