AC_INIT([beam], [1.0])
AM_INIT_AUTOMAKE([foreign])
LT_INIT
AC_ARG_WITH([gauge], [AS_HELP_STRING([--with-gauge=DIR], [use the gauge library in DIR])],
            [gauge_LDFLAGS=-L$withval/lib gauge_LIBS=-lgauge])
AC_SUBST([gauge_LDFLAGS])
AC_SUBST([gauge_LIBS])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
