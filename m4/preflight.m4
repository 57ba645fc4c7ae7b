dnl Sets PROTOC_C and ONNX_PROTO, from which the protobuf code is generated at build time.
AC_DEFUN([PREFLIGHT_ONNX_SCHEMA], [
AC_CHECK_PROGS([PROTOC_C], [protoc-c protoc])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing (Debian: protobuf-c-compiler)])])
AC_ARG_WITH([onnx-proto], [AS_HELP_STRING([--with-onnx-proto=FILE], [ONNX's schema, onnx.proto])],
            [ONNX_PROTO=$withval], [
for folder in "$prefix/include" /usr/local/include /usr/include; do
    ONNX_PROTO=$folder/onnx/onnx.proto
    test -r "$ONNX_PROTO" && break
done])
AS_IF([test ! -f "$ONNX_PROTO"],
      [AC_MSG_ERROR([onnx.proto is missing (Debian: libonnx-dev; or give --with-onnx-proto)])])
AC_SUBST([ONNX_PROTO])
])

dnl Only the header is needed to build: the library is loaded when a model is run.
dnl Sets RUNTIME_CFLAGS, and RUNTIME_LIBRARY to the copy that the tests use.
AC_DEFUN([PREFLIGHT_ONNX_RUNTIME], [
AC_ARG_WITH([onnxruntime],
            [AS_HELP_STRING([--with-onnxruntime=PREFIX], [where ONNX Runtime is installed])])
AS_CASE([$with_onnxruntime],
        [no], [set --],
        [''|yes], [set -- /usr /usr/local "$prefix"],
        [set -- "$with_onnxruntime"])
AC_MSG_CHECKING([for onnxruntime_c_api.h])
have_runtime=no
for root; do
    for folder in include include/onnxruntime include/onnxruntime/core/session; do
        test -f "$root/$folder/onnxruntime_c_api.h" || continue
        have_runtime=yes
        RUNTIME_CFLAGS="-isystem $root/$folder"
        test -f "$root/lib/libonnxruntime.so" && RUNTIME_LIBRARY=$root/lib/libonnxruntime.so
    done
done
AC_MSG_RESULT([$have_runtime])
AS_IF([test "${with_onnxruntime:-no}" != no && test "$have_runtime" = no],
      [AC_MSG_ERROR([onnxruntime_c_api.h is missing from $with_onnxruntime])])
AC_ARG_ENABLE([bundled-runtime],
              [AS_HELP_STRING([--enable-bundled-runtime], [install that ONNX Runtime with the tools])])
AS_IF([test "$enable_bundled_runtime" = yes && test -z "$RUNTIME_LIBRARY"],
      [AC_MSG_ERROR([there is no lib/libonnxruntime.so to bundle; give --with-onnxruntime])])
AM_CONDITIONAL([BUNDLED_RUNTIME], [test "$enable_bundled_runtime" = yes])
AS_IF([test -n "$RUNTIME_LIBRARY"],
      [AC_SUBST([RUNTIME_CONFIGURE_FLAGS],
                ["--with-onnxruntime=${RUNTIME_LIBRARY%/lib/*} --enable-bundled-runtime"])])
AC_SUBST([RUNTIME_CFLAGS])
AC_SUBST([RUNTIME_LIBRARY])
AM_CONDITIONAL([WITH_RUNTIME], [test "$have_runtime" = yes])
])
