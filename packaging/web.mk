# The viewer for browsers: runtime/platform/web/ and the portable folders as WebAssembly, with the page beside it in $(BUILD)/web.

# Through ccache, if the desktop's compiler is. Debian's Emscripten finds its own modules only on Debian's Node path.
EMCC ?= $(filter ccache,$(CC)) emcc
EMAR ?= emar
WEB_CFLAGS ?= -O2
emcc = NODE_PATH=/usr/share/nodejs $(EMCC)

WASM := $(BUILD)/wasm
PORTABLE_FOLDERS := base asset land scene collision animation character audio render net/protocol net/replica net/visitor \
    replay/film ui
# A browser has no ICU, and only scripts read tables.
PORTABLE := $(filter-out runtime/ui/window/% runtime/asset/table/% runtime/base/encoding_icu.c,$(call files_in,$(PORTABLE_FOLDERS:%=runtime/%),*.c))
WEB_LIBRARIES := $(wildcard runtime/platform/web/*.js)
PAGE := $(patsubst runtime/platform/web/page/%,$(BUILD)/web/%,$(wildcard runtime/platform/web/page/*.*))
WEB_PROBES := $(wildcard tests/web/*.c)

WEB_LANGUAGE := $(DIALECT) -isystem $(WASM)/include
WEB_NEEDS := packaging/web.mk | $(SHADERS) $(WASM)/include/jsmn.h $(WASM)/include/stb_truetype.h
web_compile = $(emcc) $(WEB_LANGUAGE) $(WARNINGS) $(WEB_CFLAGS) $(dependencies)

# An ES module whose default export starts it. It evaluates no text, so it runs under a strict content security policy.
# Memory stops at 2 GB, which keeps the sum of two sizes within a size_t.
web_link = $(emcc) $(WEB_CFLAGS) --no-entry -sMODULARIZE=1 -sEXPORT_ES6=1 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 \
    -sFILESYSTEM=0 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH=1 -sMAXIMUM_MEMORY=2GB \
    -sTOTAL_STACK=4MB -sEXPORTED_FUNCTIONS=_malloc,_free \
    -sEXPORTED_RUNTIME_METHODS=ccall,cwrap,UTF8ToString,stringToUTF8,lengthBytesUTF8 \
    --extern-pre-js $(WASM)/imports.js $(addprefix --js-library ,$(filter %.js,$^)) -o $@ $(filter %.o %.a,$^)

.PHONY: web web-probes
# A host serves whatever is in the folder, so files that the page no longer has are removed.
web: $(BUILD)/web/viewer.js $(PAGE)
	@rm -f $(filter-out $^ %/viewer.wasm,$(wildcard $(BUILD)/web/*))

$(BUILD)/web/viewer.js: $(WEB_SOURCES:%.c=$(WASM)/%.o) $(WASM)/libportable.a $(WEB_LIBRARIES) | $(WASM)/imports.js
	@mkdir -p $(@D) && echo "link $@"
	@$(web_link)

$(WASM)/imports.js:
	@mkdir -p $(@D) && echo "import * as typesetting from './typesetter.js';" > $@

# A probe is built for both, so that a test can compare their answers.
web-probes: $(WEB_PROBES:%.c=$(BUILD)/%) $(WEB_PROBES:%.c=$(BUILD)/%.js)
	@:
$(WEB_PROBES:%.c=$(BUILD)/%): %: %.o $(BUILD)/libtroupe.a
	@$(link) -o $@ $^ $(LDLIBS)
$(WEB_PROBES:%.c=$(BUILD)/%.js): $(BUILD)/%.js: $(WASM)/%.o $(WASM)/libportable.a
	@mkdir -p $(@D) && $(emcc) $(WEB_CFLAGS) -sENVIRONMENT=web -sFILESYSTEM=0 -sSINGLE_FILE=1 -o $@ $^

$(PAGE): $(BUILD)/web/%: runtime/platform/web/page/%
	@mkdir -p $(@D) && cp $< $@

# An archive, so that the viewer takes only the files that it calls.
$(WASM)/libportable.a: $(PORTABLE:%.c=$(WASM)/%.o)
	@rm -f $@ && $(EMAR) rcs $@ $^

$(WASM)/%.o: %.c $(WEB_NEEDS)
	@mkdir -p $(@D) && echo "compile $< for browsers"
	@$(web_compile) -c -o $@ $<

# Alone in its folder, since the system's other headers are not for WebAssembly.
$(WASM)/include/jsmn.h: /usr/include/jsmn.h
	@mkdir -p $(@D) && cp $< $@

$(WASM)/include/stb_truetype.h: /usr/include/stb/stb_truetype.h
	@mkdir -p $(@D) && cp $< $@

web_tidy = $(WEB_LANGUAGE) $(WARNINGS) --target=wasm32-unknown-emscripten --sysroot=$$(em-config CACHE)/sysroot \
    -Xclang -iwithsysroot/include/compat

$(WASM)/%.checked: %.c .clang-tidy $(WEB_NEEDS)
	@mkdir -p $(@D) && echo "check $<"
	@$(web_compile) -Werror -c -o $(basename $@).o $<
	@clang-tidy --quiet $< -- $(web_tidy) > $@.log 2>&1 || { cat $@.log; false; }
	@touch $@

FORMATTED += $(WEB_SOURCES) $(WEB_PROBES)
lint: $(patsubst %.c,$(WASM)/%.checked,$(WEB_SOURCES) $(WEB_PROBES))

-include $(patsubst %.c,$(WASM)/%.d,$(PORTABLE) $(WEB_SOURCES) $(WEB_PROBES))
-include $(WEB_PROBES:%.c=$(BUILD)/%.d)
