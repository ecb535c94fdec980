lib_LTLIBRARIES = libbeam.la
libbeam_la_LDFLAGS = -avoid-version
libbeam_la_LIBADD = $(gauge_LIBS)
