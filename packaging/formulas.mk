# The helper that sets formulas, which is built wherever JavaScriptCore, esbuild and MathJax are found, and the same
# script for browsers. Included by import.mk.

TEX_SOURCES := $(wildcard runtime/import/tex/*.c)
TEX_SCRIPTS := $(wildcard runtime/import/tex/*.js) package-lock.json packaging/formulas.mk
FORMATTED += $(TEX_SOURCES)

# The licences of the npm packages that went into a bundle follow it, as a comment.
define bundle_mathjax
@mkdir -p $(@D) && echo "link $@"
@esbuild $< --bundle --format=iife --target=es2022 --minify --log-level=warning --outfile=$@ --metafile=$@.meta
@tail -n +1 $$(grep -o 'node_modules/[^/]*' $@.meta | sort -u | sed 's|$$|/LICENSE*|') > $@.licences
@{ echo '/*' && cat $@.licences && echo '*/'; } >> $@
endef

$(BUILD)/tex/helper.js: runtime/import/tex/helper.js $(TEX_SCRIPTS)
	$(bundle_mathjax)
$(BUILD)/tex/formulas.js: runtime/import/tex/browser.js $(TEX_SCRIPTS)
	$(bundle_mathjax)
$(BUILD)/live/formulas.js: $(BUILD)/tex/formulas.js
	@install -D -m 644 $< $@
live: $(BUILD)/live/formulas.js

ifeq ($(shell pkg-config --exists javascriptcoregtk-4.1 && type esbuild > /dev/null && test -d node_modules/mathjax-full && echo found),found)
TEX_HELPER := $(BUILD)/troupe-import-tex
importers: $(TEX_HELPER)
lint: $(TEX_SOURCES:%.c=$(BUILD)/%.checked)
$(BUILD)/runtime/import/tex/%: private LANGUAGE += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags javascriptcoregtk-4.1))

$(BUILD)/tex/helper.o: $(BUILD)/tex/helper.js
	@cd $(@D) && $(LD) -r -b binary -z noexecstack -o helper.o helper.js

$(TEX_HELPER): $(TEX_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/tex/helper.o \
    $(patsubst %,$(BUILD)/runtime/%.o,import/confine import/messages) | $(BUILD)/libtroupe.a
	@echo "link $@"
	@$(link) -o $@ $^ $(BUILD)/libtroupe.a $(shell pkg-config --libs javascriptcoregtk-4.1) $(LDLIBS)

.PHONY: install-formulas
install: install-formulas
install-formulas: $(TEX_HELPER)
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/libexec/troupe/troupe-import-tex"
	install -D -m 644 $(BUILD)/tex/helper.js.licences "$(DESTDIR)$(PREFIX)/share/doc/troupe/copyright-mathjax"

-include $(TEX_SOURCES:%.c=$(BUILD)/%.d)
endif
