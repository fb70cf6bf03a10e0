# The importer's tests, the fuzzers, and the benchmarks that are written in C. Included by build.mk.

# tinygltf and Draco have no C interface, so one file is C++.
GLTF_LIBRARY := runtime/import/gltf/library
CXX_LANGUAGE := -std=c++17 -Iruntime -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-missing-field-initializers
# UBSan checks a vptr by opening a pipe, which the confined importer may not.
compile_cxx = $(CXX) $(CXX_LANGUAGE) $(SHAREABLE) $(CPPFLAGS) $(CFLAGS) $(SANITIZE) -fno-sanitize=vptr $(dependencies)
GLTF_LDLIBS := -ltinygltf -ldraco -lstdc++

$(BUILD)/$(GLTF_LIBRARY).o: $(GLTF_LIBRARY).cpp $(GLTF_LIBRARY).h
	@mkdir -p $(@D) && echo "compile $<"
	@$(compile_cxx) -c -o $@ $<

$(BUILD)/$(GLTF_LIBRARY).checked: $(GLTF_LIBRARY).cpp $(GLTF_LIBRARY).h .clang-tidy
	@mkdir -p $(@D) && echo "check $<"
	@$(compile_cxx) -Werror -c -o $(basename $@).o $<
	@clang-tidy --quiet $< -- $(CXX_LANGUAGE) > $@.log 2>&1 || { cat $@.log; false; }
	@touch $@

$(BUILD)/troupe-import: $(BUILD)/$(GLTF_LIBRARY).o
$(BUILD)/troupe-import: private LDLIBS += $(GLTF_LDLIBS)
FORMATTED += $(GLTF_LIBRARY).cpp
lint: $(BUILD)/$(GLTF_LIBRARY).checked

READERS := $(filter-out %/main.o,$(IMPORTER)) $(BUILD)/$(GLTF_LIBRARY).o
IMPORT_TESTS := $(filter $(BUILD)/tests/unit/import/%,$(TEST_PROGRAMS))
$(IMPORT_TESTS): $(READERS)
# Once more, since the readers come after it on the command line.
$(IMPORT_TESTS): private LDLIBS := $(BUILD)/libtroupe.a $(LDLIBS) $(GLTF_LDLIBS)

FUZZ_RUNS ?= 50000
FUZZ_SEED ?= 1
FUZZ := $(BUILD)/fuzz
FUZZED_READERS := asc gltf ply point_cloud s3d vrml
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
PLAIN_FUZZERS := $(filter-out reader,$(basename $(notdir $(FUZZ_SOURCES))))
FUZZERS := $(FUZZED_READERS) $(PLAIN_FUZZERS)
FUZZED_FOLDERS := base asset land import scene collision animation character physics stage net load replay server script
FUZZ_OBJECTS := $(patsubst %.c,$(FUZZ)/%.o,$(filter-out %/main.c %/confine.c,$(filter $(addsuffix /%,$(FUZZED_FOLDERS:%=runtime/%)),$(SOURCES))))
fuzz_compile = clang $(LANGUAGE) -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

.PHONY: fuzz $(FUZZERS:%=fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%)

# Each of its runs starts a whole host.
fuzz-host fuzz-plot_formula: FUZZ_RUNS = 3000

fuzz_length = $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-runs=$(FUZZ_RUNS))

# From the seeds alone each time, so that a run can be repeated. An input that fails is left in $(FUZZ).
$(FUZZERS:%=fuzz-%): fuzz-%: $(FUZZ)/%-fuzzer
	@rm -rf $(FUZZ)/$*-inputs && mkdir $(FUZZ)/$*-inputs && echo "fuzz $*"
	@$< -seed=$(FUZZ_SEED) $(fuzz_length) -max_len=4096 -timeout=25 -artifact_prefix=$(FUZZ)/$*- \
	    $(FUZZ)/$*-inputs $(wildcard tests/fuzz/seeds/$*) > $(FUZZ)/$*.log 2>&1 || { tail -n 60 $(FUZZ)/$*.log; false; }

$(FUZZED_READERS:%=$(FUZZ)/%-fuzzer): $(FUZZ)/%-fuzzer: tests/fuzz/reader.c $(FUZZ)/libfuzzed.a
	@$(fuzz_compile) -fsanitize=fuzzer -DEXTENSION='"$(patsubst vrml,wrl,$(patsubst point_cloud,pc,$*))"' -o $@ $^ $(LDLIBS) $(GLTF_LDLIBS)

$(PLAIN_FUZZERS:%=$(FUZZ)/%-fuzzer): $(FUZZ)/%-fuzzer: tests/fuzz/%.c $(FUZZ)/libfuzzed.a
	@$(fuzz_compile) -fsanitize=fuzzer -o $@ $^ $(LDLIBS) $(GLTF_LDLIBS)

$(FUZZ)/libfuzzed.a: $(FUZZ_OBJECTS) $(BUILD)/$(GLTF_LIBRARY).o
	@rm -f $@ && $(AR) rcs $@ $^

$(FUZZ)/runtime/script/variables/%: private LANGUAGE += $(TCL_PRIVATE)
$(FUZZ_OBJECTS): $(FUZZ)/%.o: %.c packaging/import.mk
	@mkdir -p $(@D) && echo "compile $< for fuzzing"
	@$(fuzz_compile) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

bench-programs: $(BUILD)/tests/bench/publishing
$(BUILD)/tests/bench/publishing: %: %.o $(BUILD)/libtroupe.a
	@$(link) -o $@ $^ $(LDLIBS)

FORMATTED += $(FUZZ_SOURCES) tests/bench/publishing.c
lint: $(patsubst %.c,$(BUILD)/%.checked,$(FUZZ_SOURCES) tests/bench/publishing.c)

include packaging/speech.mk
include packaging/terrain.mk
include packaging/formulas.mk

-include $(FUZZ_OBJECTS:.o=.d) $(BUILD)/tests/bench/publishing.d
