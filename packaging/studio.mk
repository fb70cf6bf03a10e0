# The studio, as a static site in $(BUILD)/studio. The parts are made in $(STUDIO_PARTS), and then put together.

STUDIO_PARTS := $(BUILD)/studio-parts
STUDIO_PAGE := runtime/platform/studio
STUDIO_SCRIPTS := $(call files_in,runtime/platform,*.js)
STUDIO_BUNDLES := $(if $(wildcard $(STUDIO_PAGE)/page/main.js),$(STUDIO_PARTS)/studio.js) \
    $(if $(wildcard $(STUDIO_PAGE)/scene/frame.js),$(STUDIO_PARTS)/frame.js)
STUDIO_COPIES := $(foreach kind,html css svg webmanifest,$(call files_in,$(STUDIO_PAGE),*.$(kind)))
STUDIO_EXAMPLES := $(wildcard examples/*.tcl scenes/*.tcl)

.PHONY: studio
studio: $(STUDIO_BUNDLES) $(if $(wildcard packaging/live.mk),live)
	@node packaging/studio/assemble.js $(BUILD)/studio $(STUDIO_BUNDLES) $(STUDIO_COPIES) $(STUDIO_EXAMPLES) \
	    $$(ls -d $(BUILD)/live/* 2>/dev/null | grep -v '/player\.[a-z]*$$')

$(STUDIO_PARTS)/studio.js: $(STUDIO_PAGE)/page/main.js
$(STUDIO_PARTS)/frame.js: $(STUDIO_PAGE)/scene/frame.js
$(STUDIO_BUNDLES): $(STUDIO_SCRIPTS) package-lock.json packaging/studio.mk
	@echo "link $@"
	@esbuild $(STUDIO_PAGE)/$(if $(filter %/studio.js,$@),page/main.js,scene/frame.js) --bundle --format=iife --target=es2022 --minify --log-level=warning \
	    --outfile=$@ --metafile=$@.json
