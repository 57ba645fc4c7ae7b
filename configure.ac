AC_PREREQ([2.69])
AC_INIT([onnx-preflight], [0.1.0])
AC_CONFIG_SRCDIR([src/ir/model.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
AC_SYS_LARGEFILE
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([sqrt], [m])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

PKG_CHECK_MODULES([CORE], [libprotobuf-c >= 1.4 jansson])
AC_CHECK_HEADER([fp16.h], [], [AC_MSG_ERROR([fp16.h is missing (Debian: libfp16-dev)])])
PKG_CHECK_MODULES([DATA], [libjpeg libpng libwebp libexif stb libzip yaml-0.1 nettle])
# The tools load libtiff when they meet a TIFF file; only the tests link it.
PKG_CHECK_MODULES([TIFF], [libtiff-4 >= 4.5])
DATA_CFLAGS="$DATA_CFLAGS $TIFF_CFLAGS"
PREFLIGHT_ONNX_SCHEMA
PREFLIGHT_ONNX_RUNTIME

AC_ARG_WITH([graphviz], [AS_HELP_STRING([--without-graphviz], [build without diagrams])])
have_graphviz=no
AS_IF([test "$with_graphviz" != no],
      [PKG_CHECK_MODULES([GRAPHVIZ], [libgvc libcgraph], [have_graphviz=yes], [:])])
AS_IF([test "$with_graphviz,$have_graphviz" = yes,no],
      [AC_MSG_ERROR([Graphviz is missing (Debian: libgraphviz-dev)])])
AM_CONDITIONAL([WITH_GRAPHVIZ], [test "$have_graphviz" = yes])

dnl A prefix such as conda's brings GNU libiconv's header, which hides the C library's.
AC_MSG_CHECKING([for the library that goes with iconv.h])
saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
CPPFLAGS="$CORE_CFLAGS $DATA_CFLAGS $GRAPHVIZ_CFLAGS $CPPFLAGS"
for iconv_library in '' -liconv missing; do
    AS_IF([test "$iconv_library" = missing],
          [AC_MSG_ERROR([iconv does not link; give the folder of libiconv in LDFLAGS])])
    LIBS="$DATA_LIBS $iconv_library $saved_LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_close(iconv_open("", ""));]])],
                   [break])
done
CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
DATA_LIBS="$DATA_LIBS $iconv_library"
AC_MSG_RESULT([${iconv_library:-libc}])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([WITH_CHECK], [test "$have_check" = yes])
AM_CONDITIONAL([WITH_SHARED_LIBRARY], [test "$enable_shared" = yes])

AC_ARG_ENABLE([fuzzers], [AS_HELP_STRING([--enable-fuzzers], [instrument for libFuzzer (clang)])])
AS_IF([test "$enable_fuzzers" = yes], [AC_SUBST([COVERAGE], [-fsanitize=fuzzer-no-link])])
AM_CONDITIONAL([WITH_FUZZERS], [test "$enable_fuzzers" = yes])

AC_CONFIG_FILES([Makefile preflight.pc:src/api/preflight.pc.in])
AC_OUTPUT

AC_MSG_NOTICE([running models (ONNX Runtime): $have_runtime])
AC_MSG_NOTICE([diagrams (Graphviz):           $have_graphviz])
AC_MSG_NOTICE([unit tests (Check):            $have_check])
