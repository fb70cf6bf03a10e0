# The studio, as a static site in $(BUILD)/studio, and the manual as one in $(BUILD)/site.

STUDIO := $(BUILD)/studio
STUDIO_PARTS := $(BUILD)/studio-parts
STUDIO_PAGE := runtime/platform/studio
include packaging/gltf_reader.mk

STUDIO_BUNDLES := $(STUDIO_PARTS)/studio.js $(STUDIO_PARTS)/frame.js
STUDIO_COPIES := $(STUDIO_BUNDLES) $(STUDIO_PARTS)/commands.json $(LIVE)/player-full.js $(LIVE)/live.js \
    $(BUILD)/tex/formulas.js $(GLTF_READER) \
    $(wildcard $(addprefix $(STUDIO_PAGE)/page/*.,html css svg webmanifest))
STUDIO_SAMPLES := $(STUDIO_PARTS)/samples/index.html

studio_bundle = esbuild $(1) --bundle --format=iife --target=es2022 --minify $(LIVE_LOADERS) --log-level=warning \
    --outfile=$@ --metafile=$@.meta

.PHONY: studio site
studio: $(STUDIO)/index.html
	@:

$(STUDIO)/index.html: $(STUDIO_COPIES) $(STUDIO_SAMPLES) lib/starter.tcl $(wildcard examples/*.tcl scenes/*.tcl) \
    $(call files_in,packaging/studio $(STUDIO_PAGE),*.*) LICENSE
	@echo "link $(STUDIO)"
	@node packaging/studio/assemble.js $(STUDIO) $(STUDIO_SAMPLES) $(STUDIO_COPIES) $(LIVE)/player-full.wasm \
	    $(GLTF_READER:.js=.wasm)

$(STUDIO_BUNDLES): $(foreach kind,js html css,$(call files_in,runtime/platform,*.$(kind))) package-lock.json packaging/studio.mk
$(STUDIO_PARTS)/studio.js:
	@$(call studio_bundle,$(STUDIO_PAGE)/page/main.js)
$(STUDIO_PARTS)/frame.js:
	@$(call studio_bundle,$(STUDIO_PAGE)/scene/frame.js)

$(STUDIO_PARTS)/commands.json: $(BUILD)/troupe
	@mkdir -p $(@D) && $< help --json > $@

# The examples and scenes use no files but the samples. A live page that includes them all has them cooked.
$(STUDIO_SAMPLES): $(BUILD)/troupe $(BUILD)/troupe-import $(TERRAIN_IMPORTER) $(wildcard lib/assets/*) | live importers
	@mkdir -p $(STUDIO_PARTS) && rm -rf $(@D)
	@XDG_CACHE_HOME=$(abspath $(STUDIO_PARTS))/cache $< export lib/blank.tcl --live --include assets --frames 1 -o $(@D) \
	    > $(@D).log 2>&1 || { cat $(@D).log; false; }

site: studio
	@node packaging/site/write.js $(BUILD)/site $(BUILD)/troupe $(STUDIO)
