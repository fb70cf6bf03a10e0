# The importer of terrain files, which is built wherever GDAL is found. Included by import.mk.

TERRAIN_SOURCES := $(wildcard runtime/import/terrain/*.c)
FORMATTED += $(TERRAIN_SOURCES)

ifeq ($(shell pkg-config --exists gdal && echo found),found)
TERRAIN_IMPORTER := $(BUILD)/troupe-import-terrain
importers: $(TERRAIN_IMPORTER)
lint: $(TERRAIN_SOURCES:%.c=$(BUILD)/%.checked)
GDAL_HEADERS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags gdal))
$(BUILD)/runtime/import/terrain/%: private LANGUAGE += $(GDAL_HEADERS)

$(TERRAIN_IMPORTER): $(TERRAIN_SOURCES:%.c=$(BUILD)/%.o) \
    $(patsubst %,$(BUILD)/runtime/import/%.o,archive confine job messages serve side_file voids text/sample text/words) $(BUILD)/libtroupe.a
	@echo "link $@"
	@$(link) -o $@ $^ $(shell pkg-config --libs gdal) $(LDLIBS)

.PHONY: install-terrain
install: install-terrain
install-terrain: $(TERRAIN_IMPORTER)
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/libexec/troupe/troupe-import-terrain"

-include $(TERRAIN_SOURCES:%.c=$(BUILD)/%.d)
endif
