# The libraries that browsers need, as WebAssembly, from the system's source packages. packaging/wasm/README.md says how they differ.
#   WASM_SOURCES=FOLDER     has the sources already, as tcl8.6/, libcsv/, ode/, sqlite3/, draco/ and meshoptimizer/
#   WASM_LIBRARIES=FOLDER   has the libraries already built

ifndef WASM_SOURCES
WASM_SOURCES := $(BUILD)/wasm/sources
WASM_FETCHED := $(WASM_SOURCES)/fetched
$(WASM_FETCHED):
	@echo "fetch the sources of Tcl, libcsv, ODE and SQLite"
	@packaging/fetch-source $(@D) tcl8.6 libcsv ode sqlite3 && touch $@
GLTF_FETCHED := $(WASM_SOURCES)/fetched-gltf
$(GLTF_FETCHED):
	@echo "fetch the sources of Draco and meshoptimizer"
	@packaging/fetch-source $(@D) draco meshoptimizer && touch $@
endif

ifndef WASM_LIBRARIES
WASM_LIBRARIES := $(BUILD)/wasm/libraries

# Given the script and the source package. Emscripten starts once for a library, since a start costs as much as a file.
define build_wasm_library
@echo "compile $(2) for browsers"
@rm -rf $(BUILD)/wasm/objects/$(2) && mkdir -p $(BUILD)/wasm/objects/$(2) $(@D) $(WASM_LIBRARIES)/include
@cd $(BUILD)/wasm/objects/$(2) && NODE_PATH=/usr/share/nodejs EMCC='$(filter-out ccache,$(EMCC))' EMAR='$(EMAR)' \
    $(if $(filter ccache,$(EMCC)),EM_COMPILER_WRAPPER=ccache) \
    $(foreach path,$(1) $(WASM_SOURCES)/$(2) $(WASM_LIBRARIES),'$(abspath $(path))')
endef

$(WASM_LIBRARIES)/lib/libtcl.a: packaging/wasm/build-tcl $(wildcard packaging/wasm/tcl/*) | $(WASM_FETCHED)
	$(call build_wasm_library,$<,tcl8.6)
$(WASM_LIBRARIES)/lib/libcsv.a: packaging/wasm/build-csv | $(WASM_FETCHED)
	$(call build_wasm_library,$<,libcsv)
$(WASM_LIBRARIES)/lib/libode.a: packaging/wasm/build-ode | $(WASM_FETCHED)
	$(call build_wasm_library,$<,ode)
$(WASM_LIBRARIES)/lib/libsqlite3.a: packaging/wasm/build-sqlite | $(WASM_FETCHED)
	$(call build_wasm_library,$<,sqlite3)
$(WASM_LIBRARIES)/lib/libdraco.a: packaging/wasm/build-draco | $(GLTF_FETCHED)
	$(call build_wasm_library,$<,draco)
$(WASM_LIBRARIES)/lib/libmeshoptimizer.a: packaging/wasm/build-meshoptimizer | $(GLTF_FETCHED)
	$(call build_wasm_library,$<,meshoptimizer)
$(WASM_LIBRARIES)/lib/libtinygltf.a: packaging/wasm/build-tinygltf
	$(call build_wasm_library,$<,tinygltf)
endif

WASM_LIBRARY_FLAGS := -isystem $(WASM_LIBRARIES)/include -DHAVE_TCL_CONFIG_H
# Tcl's recursion limit of 1000 needs this much stack.
WASM_LIBRARY_LINK := -sTOTAL_STACK=4MB -sWASM_BIGINT=1

.PHONY: wasm-libraries
wasm-libraries: $(patsubst %,$(WASM_LIBRARIES)/lib/lib%.a,tcl csv ode sqlite3 draco meshoptimizer tinygltf)
	@:
