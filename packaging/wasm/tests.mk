# What tests/browsers/scripts.test.js needs: the full player, with a way to run a script headless.

HEADLESS := tests/browsers/scripts/headless

.PHONY: wasm-script-tests
wasm-script-tests: program $(BUILD)/tests/support/cook $(BUILD)/tests/browsers/headless.js
	@:

$(WASM)/$(HEADLESS).o $(WASM)/$(HEADLESS).checked: private WEB_LANGUAGE += $(WASM_LIBRARY_FLAGS)
$(WASM)/$(HEADLESS).o $(WASM)/$(HEADLESS).checked: | $(call wasm_library,tcl)

$(BUILD)/tests/browsers/headless.js: $(WASM)/$(HEADLESS).o $(LIVE_FULL_PARTS)
	@mkdir -p $(@D) && echo "link $@"
	@$(live_link)

FORMATTED += $(HEADLESS).c
lint: $(WASM)/$(HEADLESS).checked

-include $(WASM)/$(HEADLESS).d
