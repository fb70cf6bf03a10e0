# What the player takes of the host and the store. runtime/platform/live/server/README.md says what stands in for the rest.

# These need files, threads, sockets, ICU, GLib or libsodium, or serve only a hosted world.
DESKTOP_SERVER := $(addprefix runtime/server/,gateway.c front_page.c metrics.c spawn_search.c \
    $(addprefix accounts/,credentials.c lookalikes.c moderation.c unicode.c) \
    $(addprefix store/,store.c writer.c data_file.c backup.c stamp.c key_value_rows.c models.c))

# For an archive, since the small player must take none of the files that hold SQL.
LIVE_SERVER := $(filter-out $(DESKTOP_SERVER),$(call files_in,runtime/server,*.c)) $(wildcard runtime/replay/*.c)

LIVE_SERVER_SMALL := $(wildcard runtime/platform/live/server/*_small.c)
LIVE_SERVER_FULL := $(wildcard runtime/platform/live/server/*_full.c)
LIVE_SERVER_BOTH := $(filter-out %_small.c %_full.c,$(wildcard runtime/platform/live/server/*.c))
