# The importer that speaks captions, which is built wherever eSpeak NG is found. Included by import.mk.

SPEECH_SOURCE := runtime/import/speech/main.c
FORMATTED += $(SPEECH_SOURCE)

ifeq ($(shell pkg-config --exists espeak-ng && echo found),found)
importers: $(BUILD)/troupe-import-speech
lint: $(SPEECH_SOURCE:%.c=$(BUILD)/%.checked)

$(BUILD)/troupe-import-speech: $(SPEECH_SOURCE:%.c=$(BUILD)/%.o) \
    $(patsubst %,$(BUILD)/runtime/import/%.o,confine messages serve) $(BUILD)/libtroupe.a
	@echo "link $@"
	@$(link) -o $@ $^ $(shell pkg-config --libs espeak-ng) $(LDLIBS)

.PHONY: install-speech
install: install-speech
install-speech: $(BUILD)/troupe-import-speech
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/libexec/troupe/troupe-import-speech"

-include $(SPEECH_SOURCE:%.c=$(BUILD)/%.d)
endif
