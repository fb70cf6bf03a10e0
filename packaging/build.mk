# The build rules. The Makefile calls this once the packages are there, since reading it already asks pkg-config.

VERSION := 0.1.0
LIBRARIES := tcl8.6 epoxy libpng x11 libcurl libsodium assimp libarchive libjpeg libseccomp stb pangocairo sndfile openal \
    libuv libwebsockets openssl sqlite3 ode libedit libqrencode zlib icu-i18n icu-uc glib-2.0 libexif libwebpdemux libwebp libavif

CFLAGS ?= -O2 -g
# Table rows leave out trailing fields, and callbacks ignore arguments, by design.
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-unused-parameter \
    -Wno-missing-field-initializers
# Without contraction, arithmetic gives the same bits on every processor.
DIALECT := -std=c11 -D_DEFAULT_SOURCE -ffp-contract=off -fno-math-errno -DTR_VERSION='"$(VERSION)"' \
    -Iruntime -I$(BUILD)/generated
LANGUAGE := $(DIALECT) $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES)))
# For tclInt.h, which says how an array holds its elements, and has variable resolvers.
TCL_PRIVATE := -DHAVE_UNISTD_H $(addprefix -isystem $(shell pkg-config --variable=includedir tcl8.6)/tcl-private/,generic unix)
$(BUILD)/runtime/script/variables/%: private LANGUAGE += $(TCL_PRIVATE)
LDLIBS := $(shell pkg-config --libs $(LIBRARIES)) -lglut -lmeshoptimizer -lcsv -lm -pthread

# The same objects go into the program and the Tcl package. Hidden names keep their calls direct.
SHAREABLE := -fPIC -fvisibility=hidden

# Linting a file also leaves its object, so that nothing is compiled twice. Both depend on the same headers.
dependencies = -MMD -MP -MT $(basename $@).o -MT $(basename $@).checked

compile = $(CC) $(LANGUAGE) $(SHAREABLE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZE) $(dependencies)
link = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -Wl,--as-needed

# Of those folders and all within them.
files_in = $(sort $(shell find $(1) -name '$(2)'))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(1))

WEB_SOURCES := $(call files_in,runtime/platform/web,*.c)
SOURCES := $(filter-out $(WEB_SOURCES) runtime/platform/live/% runtime/import/browser/% runtime/import/speech/% runtime/import/terrain/% runtime/import/tex/%,$(call files_in,runtime,*.c))
IMPORTER := $(call objects_of,$(filter runtime/import/%,$(SOURCES)))
CORE := $(call objects_of,$(filter-out runtime/cli/% runtime/import/%,$(SOURCES)))
CLI := $(call objects_of,$(filter runtime/cli/%,$(SOURCES)))
SHADERS := $(patsubst runtime/render/%,$(BUILD)/generated/%.inc,$(wildcard runtime/render/shaders/*.glsl))
TEST_SOURCES := $(call files_in,tests/unit tests/support,*.c)
CROWD_SOURCES := $(wildcard tests/bench/crowd*.c)
BENCH_SOURCES := $(CROWD_SOURCES) tests/bench/bare.c
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(TEST_SOURCES))

.PHONY: program importers test-programs bench-programs lint lint-headers check-scripts format install
.DELETE_ON_ERROR:
.SECONDARY:

program: $(BUILD)/troupe importers $(BUILD)/package/libtroupe.so $(BUILD)/package/pkgIndex.tcl
	@:
importers: $(BUILD)/troupe-import
	@:
test-programs: $(TEST_PROGRAMS)
	@:
bench-programs: $(BUILD)/tests/bench/osg $(BUILD)/tests/bench/crowd $(BUILD)/tests/bench/bare
	@:

$(BUILD)/troupe: $(CLI) $(BUILD)/libtroupe.a
$(BUILD)/troupe-import: $(IMPORTER) $(BUILD)/libtroupe.a
$(BUILD)/tests/bench/crowd: $(CROWD_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libtroupe.a
$(BUILD)/tests/bench/bare: $(BUILD)/tests/bench/bare.o
$(BUILD)/troupe $(BUILD)/troupe-import $(BUILD)/tests/bench/crowd $(BUILD)/tests/bench/bare:
	@echo "link $@"
	@$(link) -o $@ $^ $(LDLIBS)

$(BUILD)/package/libtroupe.so: $(BUILD)/runtime/app/package.o $(BUILD)/libtroupe.a
	@mkdir -p $(@D) && echo "link $@"
	@$(link) -shared -Wl,--exclude-libs,ALL $(if $(SANITIZE),,-z defs) -o $@ $^ $(LDLIBS)

# Given where lib/ and the importer are, from the index's own folder.
package_index = sed 's|@VERSION@|$(VERSION)|; s|@LIBRARY@|$(1)|; s|@IMPORTER@|$(2)|' packaging/pkgIndex.tcl.in

$(BUILD)/package/pkgIndex.tcl: packaging/pkgIndex.tcl.in packaging/build.mk
	@mkdir -p $(@D)
	@$(call package_index,$(shell realpath -m --relative-to=$(@D) lib),../troupe-import) > $@

$(BUILD)/installed-index.tcl: packaging/pkgIndex.tcl.in packaging/build.mk
	@mkdir -p $(@D) && rm -f $@
	@$(call package_index,../../../share/troupe/lib,../../../libexec/troupe/troupe-import) > $@

$(BUILD)/libtroupe.a: $(CORE)
$(BUILD)/libtroupe.a:
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c packaging/build.mk | $(SHADERS)
	@mkdir -p $(@D) && echo "compile $<"
	@$(compile) -c -o $@ $<

$(BUILD)/generated/%.inc: runtime/render/%
	@mkdir -p $(@D)
	@{ od -An -v -td1 $< | sed 's/[0-9]\+/&,/g'; echo 0; } > $@

$(TEST_PROGRAMS): %: %.o $(BUILD)/libtroupe.a
	@$(link) -o $@ $^ $(LDLIBS) -lcmocka

$(BUILD)/tests/bench/osg: tests/bench/osg.cpp
	@mkdir -p $(@D) && echo "compile $<"
	@$(CXX) -std=c++17 -O2 -Wall -o $@ $< -losg -losgDB -losgViewer -lOpenThreads -lGL

FORMATTED := $(SOURCES) $(TEST_SOURCES) $(BENCH_SOURCES) $(call files_in,runtime tests,*.h) tests/bench/osg.cpp
SHELL_SCRIPTS := .ci/run packaging/install-packages packaging/make-deb packaging/unpack-nginx packaging/fetch-source \
    $(wildcard packaging/wasm/build-*)

format:
	clang-format -i $(FORMATTED)

lint: $(patsubst %.c,$(BUILD)/%.checked,$(SOURCES) $(TEST_SOURCES) $(BENCH_SOURCES)) lint-headers
	@clang-format --dry-run -Werror $(FORMATTED) 2>&1 | { ! grep .; }
	shellcheck $(SHELL_SCRIPTS)
	tclsh8.6 tests/lint/layers.tcl

# In one translation unit, so that no two headers give one name different meanings.
lint-headers:
	@printf '#include "%s"\n' $(patsubst runtime/%,%,$(filter-out runtime/platform/web/% runtime/platform/live/%,$(call files_in,runtime,*.h))) | \
	    $(CC) $(LANGUAGE) $(TCL_PRIVATE) $(GDAL_HEADERS) $(WARNINGS) -Werror -fsyntax-only -x c -

check-scripts: $(BUILD)/troupe
	@status=0; for script in scenes/*.tcl examples/*.tcl lib/*.tcl tests/bench/*.tcl tests/bench/growth/*.tcl; do \
	    $< check $$script || status=1; done; exit $$status

$(BUILD)/%.checked: %.c .clang-tidy packaging/build.mk | $(SHADERS)
	@mkdir -p $(@D) && echo "check $<"
	@$(compile) -Werror -c -o $(basename $@).o $<
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) > $@.log 2>&1 || { cat $@.log; false; }
	@touch $@

# Removed first, like the installed index, since `sudo make install` leaves them owned by root.
$(BUILD)/troupe.1: $(BUILD)/troupe
	rm -f $@ && $< help --man > $@
$(BUILD)/troupe.bash: $(BUILD)/troupe $(wildcard scenes/*.tcl examples/*.tcl)
	rm -f $@ && $< help --completion > $@

install: program $(BUILD)/troupe.1 $(BUILD)/troupe.bash $(BUILD)/installed-index.tcl
	install -D -m 644 $(BUILD)/troupe.1 "$(DESTDIR)$(PREFIX)/share/man/man1/troupe.1"
	install -D -m 644 $(BUILD)/troupe.bash "$(DESTDIR)$(PREFIX)/share/bash-completion/completions/troupe"
	install -D -m 755 $(BUILD)/troupe "$(DESTDIR)$(PREFIX)/bin/troupe"
	install -D -m 755 $(BUILD)/troupe-import "$(DESTDIR)$(PREFIX)/libexec/troupe/troupe-import"
	install -D -m 644 $(BUILD)/package/libtroupe.so "$(DESTDIR)$(PREFIX)/lib/tcltk/troupe/libtroupe.so"
	install -D -m 644 $(BUILD)/installed-index.tcl "$(DESTDIR)$(PREFIX)/lib/tcltk/troupe/pkgIndex.tcl"
	rm -rf "$(DESTDIR)$(PREFIX)/share/troupe"
	find lib scenes examples -type f -exec install -D -m 644 {} "$(DESTDIR)$(PREFIX)/share/troupe/{}" \;
	find README.md CHANGELOG.md LICENSE docs -type f -exec install -D -m 644 {} "$(DESTDIR)$(PREFIX)/share/doc/troupe/{}" \;

-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES) $(TEST_SOURCES) $(BENCH_SOURCES))
include packaging/import.mk
include packaging/web.mk
include packaging/live.mk
include packaging/studio.mk
include packaging/wasm/speed.mk
include packaging/wasm/tests.mk
