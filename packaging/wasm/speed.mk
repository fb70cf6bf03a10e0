# The parts of the player that a busy frame spends its time in are built for speed. Read after live.mk.

# Every call of a command passes through these.
$(call wasm_objects,$(addprefix runtime/script/binding/,arguments.c command.c convert.c timed.c)): \
    private override WEB_CFLAGS := $(WEB_CFLAGS)

# Triangle culling with SIMD, in place of the archive's. The viewer goes without, since it also serves Safari before 16.4.
SIMD_CULLING := $(WASM)/simd/triangle_culling.o
$(SIMD_CULLING): runtime/render/mesh/triangle_culling.c $(WEB_NEEDS)
	@mkdir -p $(@D) && echo "compile $< with SIMD"
	@$(web_compile) -O3 -msimd128 -c -o $@ $<

$(LIVE)/player.js $(LIVE)/player-full.js $(BUILD)/tests/browsers/headless.js: $(SIMD_CULLING)

-include $(SIMD_CULLING:.o=.d)
