lib_LTLIBRARIES = libbeam.la
libbeam_la_LDFLAGS = -avoid-version $(gauge_LDFLAGS)
libbeam_la_LIBADD = $(gauge_LIBS)
