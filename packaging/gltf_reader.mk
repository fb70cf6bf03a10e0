# The importer's glTF reader as WebAssembly, with the worker in which the studio runs it. Included by studio.mk.

GLTF_READER := $(STUDIO_PARTS)/gltf-reader.js
GLTF_READER_MAIN := runtime/import/browser/main.c
GLTF_READER_SOURCES := $(GLTF_READER_MAIN) $(wildcard runtime/import/gltf/*.c) \
    $(patsubst %,runtime/import/%.c,clip job node origin run shape side_file text/sample texture)
GLTF_READER_OBJECTS := $(call wasm_objects,$(GLTF_READER_SOURCES)) $(WASM)/runtime/import/gltf/library.o
GLTF_READER_LIBRARIES := $(call wasm_library,tinygltf draco meshoptimizer)
GLTF_READER_CHECKED := $(WASM)/$(GLTF_READER_MAIN:.c=.checked)

$(GLTF_READER_OBJECTS) $(GLTF_READER_CHECKED): private WEB_LANGUAGE += $(WASM_LIBRARY_FLAGS)
$(GLTF_READER_OBJECTS) $(GLTF_READER_CHECKED): private override WEB_CFLAGS := $(LIVE_CFLAGS)
$(GLTF_READER_OBJECTS): | $(GLTF_READER_LIBRARIES)

$(WASM)/runtime/import/gltf/library.o: runtime/import/gltf/library.cpp runtime/import/gltf/library.h
	@mkdir -p $(@D) && echo "compile $< for browsers"
	@$(emcc) $(CXX_LANGUAGE) $(WASM_LIBRARY_FLAGS) $(WEB_CFLAGS) -fno-exceptions -DNDEBUG -c -o $@ $<

$(STUDIO_PARTS)/gltf-module.js: $(GLTF_READER_OBJECTS) $(WASM)/runtime/platform/live/encoding.o $(WASM)/libportable.a \
    $(GLTF_READER_LIBRARIES) packaging/gltf_reader.mk
	@mkdir -p $(@D) && echo "link $@"
	@$(emcc) $(LIVE_CFLAGS) --no-entry -sMODULARIZE=1 -sEXPORT_NAME=createGltfModule -sENVIRONMENT=worker \
	    -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH=1 -sMAXIMUM_MEMORY=2GB -sTOTAL_STACK=4MB \
	    -sDEFAULT_TO_CXX=1 -sEXPORTED_RUNTIME_METHODS=ccall -o $@ $(filter %.o %.a,$^)

$(GLTF_READER): $(STUDIO_PARTS)/gltf-module.js $(STUDIO_PAGE)/scene/gltf_worker.js $(STUDIO_PAGE)/projects/text.js
	@cp $(<:.js=.wasm) $(@:.js=.wasm)
	@{ cat $< && esbuild $(word 2,$^) --bundle --format=iife --target=es2022 --minify --log-level=warning; } > $@

FORMATTED += $(GLTF_READER_MAIN)
lint: $(GLTF_READER_CHECKED)

-include $(GLTF_READER_OBJECTS:.o=.d)
