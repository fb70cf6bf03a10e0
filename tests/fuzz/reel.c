/* Any file is either refused as a reel, or can be played and sought in. */
#include "replay/film/film_player.h"
#include "replay/film_writer.h"
#include "scene/transform.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const tr_blob *find_nothing(void *context, const char *hash)
{
    return NULL;
}

static void play(const tr_film_file *reel)
{
    static const double shares[] = {0, 0.01, 0.3, 0.31, 1, 0.9, 0.1, 2};
    tr_film_player *film_player = tr_film_player_create(reel, find_nothing, NULL);
    for (size_t i = 0; i < TR_COUNT(shares); i++) {
        tr_film_view view;
        if (tr_film_player_show(film_player, shares[i] * reel->seconds, &(tr_error){0}) &&
            tr_film_player_view(film_player, &view))
            TR_REQUIRE(tr_finite(view.eye) && isfinite(view.fov));
    }
    tr_film_player_destroy(film_player);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_film_file reel;
    if (tr_film_file_read(&reel, data, size, &(tr_error){0}))
        play(&reel);
    tr_film_file_free(&reel);
    return 0;
}

static void drop_asset(void *context, const uint8_t *hash, const tr_blob *cooked)
{
}

static void write_seed(FILE *file)
{
    tr_stage *stage = tr_stage_create("seed");
    tr_film_writer *writer = tr_film_writer_create(drop_asset, NULL);
    tr_voice voice = {tr_sound_create(100, 1, 1), 1, 0, 0, 1, true};
    tr_node node = tr_node_create_sound(stage->world, &voice, &(tr_error){0});
    tr_sound_release(voice.sound);
    stage->tempo = 0.5;
    tr_film_writer_attach(writer, stage, TR_LOCAL_USER);
    for (int frame = 0; frame < 7; frame++) {
        tr_node_set_position(stage->world, node, (tr_vec3){frame, 0, 0});
        tr_film_writer_add_frame(writer, stage->time, &(tr_film_view){{frame, 0, 0}, {0, 0, 0, 1}, 60, 1, 9}, false);
        tr_stage_step(stage);
    }
    const tr_buffer *seed = tr_film_writer_finish(writer, &stage->window);
    fwrite(seed->items, 1, seed->count, file);
    tr_film_writer_destroy(writer);
    tr_stage_destroy(stage);
}

/* Writes the seed into the folder of inputs, the last argument, since a stored one would go stale with the format. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    char *path = tr_format("%s/seed", (*arguments)[*count - 1]);
    FILE *file = fopen(path, "wb");
    if (file) {
        write_seed(file);
        fclose(file);
    }
    free(path);
    return 0;
}
