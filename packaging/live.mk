# The player, which runs a script in a browser, in $(BUILD)/live. runtime/platform/live/README.md describes its two builds.

include packaging/wasm_libraries.mk
include packaging/live_server.mk

# What the player adds to the viewer is optimised for size, since every visitor to a live page downloads it.
LIVE_CFLAGS := $(WEB_CFLAGS:-O2=-Os)

LIVE := $(BUILD)/live
LIVE_SOURCES := $(call files_in,runtime/platform/live,*.c)
LIVE_SMALL := $(filter %_small.c,$(LIVE_SOURCES))
LIVE_FULL := $(filter %_full.c runtime/platform/live/authoring/%,$(LIVE_SOURCES))
LIVE_BOTH := $(filter-out $(LIVE_SMALL) $(LIVE_FULL),$(LIVE_SOURCES)) \
    $(filter-out %/link.c %/film_player_ui.c,$(WEB_SOURCES))
LIVE_SHARED := $(call files_in,$(addprefix runtime/,script stage physics asset/table),*.c) $(LIVE_SERVER) \
    runtime/app/local_session.c runtime/app/reloader.c
LIVE_LIBRARY := $(filter-out lib/blank.tcl lib/starter.tcl lib/view.tcl,$(wildcard lib/*.tcl))

wasm_objects = $(patsubst %.c,$(WASM)/%.o,$(1))
wasm_library = $(patsubst %,$(WASM_LIBRARIES)/lib/lib%.a,$(1))

LIVE_TARGETS := $(foreach kind,o checked,$(patsubst %.c,$(WASM)/%.$(kind),$(LIVE_SOURCES) $(LIVE_SHARED)))
$(LIVE_TARGETS): private WEB_LANGUAGE += $(WASM_LIBRARY_FLAGS)
$(LIVE_TARGETS): private override WEB_CFLAGS := $(LIVE_CFLAGS)
$(LIVE_TARGETS): | $(call wasm_library,tcl csv ode sqlite3)

# Given to esbuild for any script that imports page/page.js.
LIVE_LOADERS := --loader:.html=text --loader:.css=text

.PHONY: live
live: $(LIVE)/player.js $(LIVE)/player-full.js $(LIVE)/live.js
	@:

# A classic script that defines createPlayerModule, so that it also runs from a file and in a sandboxed frame. The
# objects come before the archives, in which they replace what needs a desktop.
live_link = $(emcc) $(LIVE_CFLAGS) --no-entry -sMODULARIZE=1 -sEXPORT_NAME=createPlayerModule -sENVIRONMENT=web \
    -sDYNAMIC_EXECUTION=0 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH=1 -sMAXIMUM_MEMORY=2GB \
    $(WASM_LIBRARY_LINK) -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=ccall,UTF8ToString,FS \
    --embed-file $(WASM_LIBRARIES)/tcl@/tcl $(foreach file,$(LIVE_LIBRARY),--embed-file $(file)@/troupe/$(file)) \
    $(if $(filter %/libode.a,$^),-sDEFAULT_TO_CXX=1) -o $@ $(filter %.o,$^) $(filter %.a,$^)

LIVE_PARTS := $(call wasm_objects,$(LIVE_BOTH)) $(WASM)/liblive.a $(WASM)/libportable.a $(call wasm_library,tcl csv) \
    $(LIVE_LIBRARY) packaging/live.mk
LIVE_FULL_PARTS := $(LIVE_PARTS) $(call wasm_objects,$(LIVE_FULL)) $(call wasm_library,ode sqlite3)

$(LIVE)/player.js: $(LIVE_PARTS) $(call wasm_objects,$(LIVE_SMALL))
$(LIVE)/player-full.js: $(LIVE_FULL_PARTS)
$(LIVE)/player.js $(LIVE)/player-full.js:
	@mkdir -p $(@D) && echo "link $@"
	@$(live_link)

$(LIVE)/live.js: $(wildcard runtime/platform/live/page/* runtime/platform/web/page/*) packaging/live.mk
	@mkdir -p $(@D) && echo "link $@"
	@esbuild runtime/platform/live/page/live.js --bundle --format=iife --target=es2022 --minify $(LIVE_LOADERS) \
	    --log-level=warning --outfile=$@

$(WASM)/liblive.a: $(call wasm_objects,$(LIVE_SHARED))
	@rm -f $@ && $(EMAR) rcs $@ $^

FORMATTED += $(LIVE_SOURCES)
lint: $(patsubst %.c,$(WASM)/%.checked,$(LIVE_SOURCES))

-include $(patsubst %.c,$(WASM)/%.d,$(LIVE_SOURCES) $(LIVE_SHARED))
