# One make for the whole tree. Each folder lists its own files in its Local.am.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -DPKGLIBDIR='"$(pkglibdir)"' -I$(srcdir)/src -I$(srcdir) -Igenerated \
	$(CORE_CFLAGS) $(DATA_CFLAGS) $(RUNTIME_CFLAGS) $(GRAPHVIZ_CFLAGS) $(CHECK_CFLAGS)
# Fused multiply-adds would make results depend on the compiler's choices.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -Wall -Wextra -Wshadow -Wvla \
	-Wmissing-prototypes -Wstrict-prototypes $(WERROR) $(COVERAGE)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
dist_man_MANS =
man_MANS =
BUILT_SOURCES =
CLEANFILES =
TESTS =
EXTRA_DIST = docs

# The library is three archives, so that a tool links only the dependencies that it uses.
noinst_LIBRARIES = libcore.a librun.a libdraw.a
libcore_a_SOURCES =
librun_a_SOURCES =
libdraw_a_SOURCES =
core_libraries = libcore.a $(CORE_LIBS)
run_libraries = librun.a $(DATA_LIBS)
draw_libraries = libdraw.a $(GRAPHVIZ_LIBS)

include src/base/Local.am
include src/ir/Local.am
include src/io/Local.am
include src/infer/Local.am
include src/infer/ops/Local.am
include src/analysis/Local.am
include src/target/Local.am
include src/passes/Local.am
include src/passes/cut/Local.am
include src/passes/handover/Local.am
include src/passes/opset/Local.am
include src/passes/prepare/Local.am
include src/lint/Local.am
include src/report/Local.am
include src/api/Local.am
include src/runtime/Local.am
include src/data/Local.am
include src/debug/Local.am
include src/reduce/Local.am
include src/outputs/Local.am
include src/compare/Local.am
include src/quant/Local.am
include src/quant/calibrate/Local.am
include src/quant/plan/Local.am
include src/quant/weights/Local.am
include src/quant/forms/Local.am
include src/quant/ort/Local.am
include src/quant/search/Local.am
include src/draw/Local.am
include src/html/Local.am
include tools/Local.am
include fixtures/Local.am
include tests/Local.am
include packaging/Local.am

# For clang-tidy, which runs from the source folder.
print-cppflags:
	@echo -std=c11 -D_GNU_SOURCE -DPKGLIBDIR=__FILE__ -DPACKAGE_NAME=__FILE__ \
	    -DPACKAGE_VERSION=__FILE__ -Isrc -Isrc/api -I. -isystem $(abs_builddir)/generated \
	    $(CORE_CFLAGS) $(DATA_CFLAGS) $(RUNTIME_CFLAGS) $(GRAPHVIZ_CFLAGS) $(CHECK_CFLAGS)
.PHONY: print-cppflags
