# make            build build/troupe               make test        the tests
# make demo       play the tank scene              make test-web    the browser's tests, in Chromium
# make web        add what runs in browsers        make test-large  limits that take minutes and gigabytes to reach
# make terrain    add the reader of terrain files  make sanitize    the tests under ASan and UBSan
# make install    under PREFIX and DESTDIR         make races       the tests under ThreadSanitizer
# make deb        a Debian package                 make fuzz        the fuzzers, briefly, or for FUZZ_SECONDS each
# make docs       the reference                    make soak        ten minutes of a busy host, which must not grow
# make lint       the linters                      make bench       the benchmarks
# make formulas   add the helper that sets formulas, with MathJax
# make site       the manual and the studio, as a static site
# make test-browsers  whole scenes and the longer tests, in Chromium and Firefox
#
# Each of these first installs the packages that it lacks (packaging/packages.txt), then builds through build.mk.

PREFIX ?= /usr/local
BUILD ?= build
export PREFIX DESTDIR BUILD

need = @packaging/install-packages $(1)
jobs := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
build = @$(MAKE) --no-print-directory $(jobs) -f packaging/build.mk

.PHONY: all terrain formulas web site demo test test-large test-web test-browsers sanitize races lint format fuzz bench soak docs install uninstall deb clean
.NOTPARALLEL:

all:
	$(call need,build run)
	+$(build) program

terrain:
	$(call need,build run terrain)
	+$(build) program

formulas: node_modules/.package-lock.json
	$(call need,build run formulas)
	+$(build) program

web: node_modules/.package-lock.json
	$(call need,build run formulas web node)
	+$(build) program web live studio

site: web
	+$(build) site

node_modules/.package-lock.json: package.json package-lock.json
	$(call need,node)
	npm ci

demo: all
	@if [ -n "$$DISPLAY" ]; then $(BUILD)/troupe run tanks; else \
	    $(BUILD)/troupe render tanks -o $(BUILD)/tanks.png --duration 2 && \
	    echo "There is no display, so here is a picture of the scene: $(abspath $(BUILD))/tanks.png"; fi

test: node_modules/.package-lock.json
	$(call need,build run terrain formulas test)
	+@targets=$$(tclsh8.6 tests/run.tcl --targets $(BUILD) $(ONLY)) && $(build:@%=%) --silent $$targets
	@tclsh8.6 tests/run.tcl $(BUILD) $(ONLY)

test-large: web
	$(call need,build run test)
	+$(build) program test-programs
	@TROUPE_BUILD=$(abspath $(BUILD)) tclsh8.6 tests/large/limits.test

test-web: web
	$(call need,test test-web)
	@packaging/unpack-nginx $(BUILD)/tools
	+$(build) test-programs web-probes
	@TROUPE_BUILD=$(BUILD) node --test --test-concurrency=1 --test-reporter=spec \
	    $(or $(wildcard tests/web/*$(ONLY)*.test.js tests/web/*/*$(ONLY)*.test.js),tests/web/$(ONLY).test.js)

test-browsers: site
	$(call need,test test-web test-browsers terrain)
	+$(build) wasm-script-tests
	@TROUPE_BUILD=$(BUILD) node --test --test-concurrency=1 --test-reporter=spec tests/browsers/*$(ONLY)*.test.js

sanitize:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g -fno-omit-frame-pointer' \
	    SANITIZE='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

# Mesa's own threads are left out, since ThreadSanitizer cannot see how they wait for each other.
races:
	@LP_NUM_THREADS=0 $(MAKE) --no-print-directory test BUILD=$(BUILD)/races CFLAGS='-O1 -g' SANITIZE=-fsanitize=thread

lint: node_modules/.package-lock.json
	$(call need,build run terrain formulas web node test lint)
	node_modules/.bin/eslint --max-warnings 0 .
	node_modules/.bin/tsc
	+$(build) lint
	+$(build) check-scripts

format:
	$(call need,build lint)
	+$(build) format

fuzz:
	$(call need,build fuzz)
	+$(build) fuzz

bench: terrain web
	$(call need,bench test-web)
	+$(build) bench-programs
	@tclsh8.6 tests/bench/run.tcl $(BUILD) $(ONLY)
	@$(if $(OTHER),tclsh8.6 tests/bench/builds.tcl $(BUILD) $(OTHER),:)
	@tclsh8.6 tests/bench/window.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/loading.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/terrain_files.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/points.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/manim.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/growth.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/persist.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/stored.tcl $(BUILD) $(ONLY)
	@tclsh8.6 tests/bench/hosting.tcl $(BUILD) $(ONLY)
	@$(if $(filter-out browser,$(ONLY)),:,node tests/bench/browser/run.js $(BUILD) && \
	    TROUPE_BUILD=$(BUILD) node tests/bench/browser/edit.js)

soak:
	$(call need,build run test)
	+$(build) program $(BUILD)/tests/support/talk
	@tclsh8.6 tests/soak/run.tcl $(BUILD)

docs: all
	$(BUILD)/troupe help --markdown > docs/reference.md

# What was once built for browsers is brought up to date, so that it always matches the program.
built_parts = $(patsubst $(BUILD)/%/,%,$(dir $(wildcard $(addprefix $(BUILD)/,web/viewer.wasm live/player.wasm studio/index.html))))
install: all
	+$(build) install $(built_parts)
	for part in $(built_parts); do install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/troupe/$$part" $(BUILD)/$$part/*.* || exit; done

uninstall:
	rm -rf "$(DESTDIR)$(PREFIX)/bin/troupe" "$(DESTDIR)$(PREFIX)/share/troupe" "$(DESTDIR)$(PREFIX)/share/doc/troupe" \
	    "$(DESTDIR)$(PREFIX)/libexec/troupe" "$(DESTDIR)$(PREFIX)/share/man/man1/troupe.1" \
	    "$(DESTDIR)$(PREFIX)/share/bash-completion/completions/troupe" "$(DESTDIR)$(PREFIX)/lib/tcltk/troupe"

deb: terrain web
	$(call need,deb)
	@packaging/make-deb $(BUILD)

clean:
	rm -rf $(BUILD)
