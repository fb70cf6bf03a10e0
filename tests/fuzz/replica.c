/* A replica must survive any messages and any assets, and leave a world that can be queried.
 * An input is a row of sections: a message, an asset for the hash last asked for, or a pause. */
#include "net/replica/replica.h"

#include "asset/cooked.h"
#include "net/protocol/state.h"
#include "net/publish/publisher.h"
#include "scene/journal.h"
#include "scene/outdoors/earthworks.h"
#include "scene/outdoors/outdoors.h"
#include "scene/plots/axes.h"
#include "scene/plots/formula.h"
#include "scene/plots/marks.h"
#include "scene/query.h"
#include "scene/replica_access.h"
#include "scene/transform.h"
#include "stage/stage.h"

#include "../unit/puppet.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MESSAGE, ASSET, PAUSE, SEED_KINDS = 8 };

typedef struct {
    tr_replica *replica;
    char wanted[TR_HASH_TEXT_SIZE];
    double now;
} visit;

static void note_wanted(void *context, const char *hash)
{
    memcpy(((visit *)context)->wanted, hash, TR_HASH_TEXT_SIZE);
}

/* As the renderer would. */
static void make_marks(const tr_world *world, tr_node plot)
{
    tr_plot_view view;
    tr_path path = {0};
    tr_bars bars = {0};
    if (!tr_plot_view_of(world, plot, &view))
        return;
    tr_mark_type type = tr_mark_type_of(&view);
    if (type == TR_SURFACE_MARKS) {
        tr_geometry_release(tr_surface_geometry(&view));
        tr_make_surface_grid(&view, &path);
    } else if (type == TR_ARROW_MARKS) {
        tr_make_arrows(&view, &path);
    } else if (type == TR_BAR_MARKS) {
        tr_make_bars(&view, &bars);
    } else {
        tr_path_extend(&path, &view);
    }
    tr_path_free(&path);
    free(bars.items);
}

static void look_at_plot(const tr_world *world, tr_node plot)
{
    const tr_samples *samples = tr_plot_shown(world, plot);
    for (tr_column_id id = 0; samples && id < TR_COLUMN_COUNT; id++) {
        size_t categories = tr_samples_column(samples, id)->categories.count;
        for (size_t row = 0; categories && row < samples->count; row++)
            TR_REQUIRE(isnan(tr_sample_value(samples, id, row)) ||
                       (size_t)tr_sample_value(samples, id, row) < categories);
    }
    tr_plot_bounds(world, plot);
    make_marks(world, plot);
}

static void look(visit *v, double seconds)
{
    tr_world *world = tr_replica_world(v->replica);
    tr_journal_clear(world);
    tr_replica_advance(v->replica, v->now += seconds);
    tr_world_end_frame(world);
    tr_nodes found = {0};
    tr_find_drawables(world, &(tr_region){0}, &found);
    free(found.items);
    TR_EACH (plot, *tr_world_plots(world))
        look_at_plot(world, *plot);
    TR_EACH (axes, *tr_world_axes(world))
        tr_axes_bounds(world, *axes);
    tr_land land = tr_world_land(world);
    TR_REQUIRE(isfinite(tr_land_height(&land, 1, 1, NULL)));
}

static void play(visit *v, tr_reader in)
{
    tr_reader body;
    for (uint64_t type; tr_get_section(&in, &type, &body);) {
        if (type == MESSAGE)
            tr_replica_receive(v->replica, body.at, tr_reader_left(&body), v->now, &(tr_error){0});
        else if (type == ASSET)
            tr_replica_give_asset(v->replica, v->wanted, body.at, tr_reader_left(&body));
        look(v, type == PAUSE ? tr_get_byte(&body) * 0.01 : TR_TICK_SECONDS);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    visit v = {0};
    v.replica = tr_replica_create(note_wanted, &v);
    play(&v, tr_reader_of(data, size));
    tr_replica_destroy(v.replica);
    return 0;
}

static tr_node add_puppet(tr_stage *stage)
{
    tr_model *puppet = make_puppet();
    tr_node whole = tr_node_from_model(stage->world, puppet, NULL, &(tr_error){0});
    tr_model_release(puppet);
    tr_node_clone(stage->world, tr_model_part(stage->world, whole, 0), &(tr_error){0});
    tr_play_clip(&stage->clips, stage->world, whole, &(tr_playback){0, 1, 0.1}, 0);
    return whole;
}

static tr_node add_sign(tr_world *world)
{
    tr_error err;
    tr_node sign = tr_node_create(world, TR_TEXT_SIGN, NULL, &err);
    tr_image *image = tr_image_create(1, 1);
    tr_node_set(world, sign, TR_PROP_TEXTURE, (tr_value){.image = image}, &err);
    tr_node_set(world, sign, TR_PROP_TEXT, (tr_value){.text = {"text", 4}}, &err);
    tr_node_set(world, sign, TR_PROP_TAG, (tr_value){.text = {"a b", 3}}, &err);
    tr_node_set(world, sign, TR_PROP_TRAIL, (tr_value){.number = 1}, &err);
    tr_image_release(image);
    return sign;
}

static tr_node add_traveller(tr_stage *stage)
{
    tr_mesh *mesh = tr_mesh_from_primitive(tr_world_meshes(stage->world), &(tr_primitive){TR_PYRAMID, {1, 2}});
    tr_node node = tr_node_create(stage->world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_spline *path = tr_spline_create((tr_vec3[]){TR_ZERO, TR_ONES}, 2, false);
    const tr_motion motions[] = {{TR_FOLLOW_PATH, .path = {path, true}}, {TR_GROW, .growth = {{2, 2, 2}}}};
    for (size_t i = 0; i < TR_COUNT(motions); i++)
        tr_movers_start(&stage->movers, node, &motions[i], &(tr_timing){0, 1, 1}, (tr_ticket){1});
    tr_spline_release(path);
    return node;
}

static tr_samples *make_samples(tr_sample_form form, double height)
{
    tr_samples *samples = tr_samples_create(form, TR_COLUMNS_XYZ, 9);
    samples->across = 3;
    for (int row = 0; row < 9; row++) {
        tr_samples_column(samples, TR_COLUMN_X)->values[row] = row % 2;
        tr_samples_column(samples, TR_COLUMN_Z)->values[row] = row == 4 ? NAN : height * sin(row);
    }
    for (int i = 0; i < 2 && form == TR_POINT_SAMPLES; i++)
        TR_PUSH(tr_samples_column(samples, TR_COLUMN_X)->categories, tr_format("word %d", i));
    tr_samples_finish(samples);
    return samples;
}

static void begin_blend(tr_stage *stage, tr_node node)
{
    tr_motion motion = {TR_TWEEN, .tween = {tr_property_by_id(TR_PROP_BLEND), {.number = 1}}};
    tr_node_set(stage->world, node, TR_PROP_BLEND, (tr_value){.number = 0}, &(tr_error){0});
    tr_movers_start(&stage->movers, node, &motion, &(tr_timing){0, 0.2, 1}, (tr_ticket){1});
}

static tr_node add_plot(tr_stage *stage, tr_sample_form form)
{
    tr_error err;
    tr_node plot = tr_plot_create(stage->world, tr_node_create(stage->world, TR_AXES, NULL, &err), &err);
    tr_samples *start = form == TR_POINT_SAMPLES ? NULL : make_samples(form, 1), *end = make_samples(form, 2);
    tr_plot_set_samples(stage->world, plot, start, end);
    tr_node_set(stage->world, plot, TR_PROP_AS, (tr_value){.choice = TR_AS_BARS}, &err);
    tr_node_set(stage->world, plot, TR_PROP_GRID, (tr_value){.number = 2}, &err);
    tr_node_set(stage->world, tr_node_parent(stage->world, plot), TR_PROP_Z_RANGE, (tr_value){.vector = {-1, 1, 0}},
                &err);
    tr_samples_release(start);
    tr_samples_release(end);
    begin_blend(stage, plot);
    return plot;
}

static void grow_plot(tr_world *world, tr_node node, double y)
{
    const tr_plot *plot = tr_node_plot(world, node);
    if (!plot || plot->samples->form != TR_POINT_SAMPLES)
        return;
    tr_samples *longer = tr_samples_append(plot->samples, (double[TR_COLUMN_COUNT]){1, y});
    tr_plot_set_samples(world, node, NULL, longer);
    tr_samples_release(longer);
}

static tr_node add_formula(tr_stage *stage)
{
    tr_node formula = tr_node_create(stage->world, TR_FORMULA, NULL, &(tr_error){0});
    tr_outline *outline = tr_outline_create();
    tr_outline_glyph glyph = {'x'};
    for (int i = 0; i < 6; i++)
        TR_PUSH(glyph.points, (tr_outline_point){cosf((float)i), sinf((float)i)});
    TR_PUSH(glyph.contour_ends, 6);
    TR_PUSH(outline->glyphs, glyph);
    TR_PUSH(outline->placements, (tr_outline_placement){.scale_x = 1, .scale_y = 1});
    tr_node_set_outlines(stage->world, formula, (tr_outline_set){{outline, outline}});
    tr_outline_release(outline);
    begin_blend(stage, formula);
    return formula;
}

static tr_node add_subject(tr_stage *stage, int kind)
{
    if (kind >= 5)
        return kind == 5 ? add_formula(stage) : add_plot(stage, kind == 6 ? TR_SURFACE_SAMPLES : TR_POINT_SAMPLES);
    if (kind < 3)
        return kind == 0 ? add_puppet(stage) : kind == 1 ? add_sign(stage->world) : add_traveller(stage);
    if (kind == 3) {
        tr_node avatar = tr_node_create(stage->world, TR_GROUP, NULL, &(tr_error){0});
        tr_node_set_owner(stage->world, avatar, 3, 0);
        return avatar;
    }
    tr_voice voice = {tr_sound_create(100, 1, 1), 1, 0, 0, 1};
    tr_node_create_sound(stage->world, &voice, &(tr_error){0});
    voice.speed = 0.05;
    tr_node node = tr_node_create_sound(stage->world, &voice, &(tr_error){0});
    tr_sound_release(voice.sound);
    return node;
}

static void record_round(visit *v, tr_publisher *publisher, tr_viewer *viewer, tr_buffer *seed)
{
    tr_publisher_begin_tick(publisher, v->now);
    size_t start = seed->count, mark = tr_section_begin(seed, MESSAGE);
    tr_viewer_write(viewer, &(tr_viewer_position){.sight = 100}, seed);
    tr_section_end(seed, mark);
    play(v, tr_reader_of(seed->items + start, seed->count - start));
    const tr_blob *asset = tr_publisher_asset(publisher, v->wanted);
    v->wanted[0] = '\0';
    if (asset) {
        tr_put_count(seed, ASSET);
        tr_put_sized(seed, asset->bytes, asset->size);
    }
}

static void record(int kind, tr_buffer *seed)
{
    tr_stage *stage = tr_stage_create("seed");
    tr_publisher *publisher = tr_publisher_create((tr_publisher_source){stage->world, &stage->movers, &stage->clips});
    tr_viewer *viewer = tr_viewer_create(publisher, 2);
    visit v = {0};
    v.replica = tr_replica_create(note_wanted, &v);
    tr_node node = add_subject(stage, kind);
    for (int frame = 1; frame <= 24; frame++) {
        if (tr_node_exists(stage->world, node) && frame == 20) {
            tr_node_delete(stage->world, node);
        } else if (tr_node_exists(stage->world, node) && frame > 6) {
            tr_node_set_pose(stage->world, node, &(tr_pose){{frame, 0, 0}, {0, frame, 0, 9}, {frame, 1, 1}});
            grow_plot(stage->world, node, frame / 7.0);
            tr_node_set(stage->world, node, TR_PROP_OPACITY, (tr_value){.number = frame / 32.0}, &(tr_error){0});
        }
        tr_earthwork work = {1 + (uint64_t)frame % 5, (tr_earthwork_kind)(frame % 3), kind, 0, frame, 2};
        tr_world_set_earthwork(stage->world, work.id, frame % 4 ? &work : NULL);
        tr_publisher_absorb(publisher);
        tr_stage_step(stage);
        if (frame % 3 == 0)
            record_round(&v, publisher, viewer, seed);
    }
    tr_put_count(seed, PAUSE);
    tr_put_sized(seed, "\x20", 1);
    tr_replica_destroy(v.replica);
    tr_viewer_destroy(viewer);
    tr_publisher_destroy(publisher);
    tr_stage_destroy(stage);
}

/* Writes the seeds into the folder of inputs, the last argument, since stored ones would go stale with the format. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    for (int kind = 0; kind < SEED_KINDS; kind++) {
        tr_buffer seed = {0};
        record(kind, &seed);
        char *path = tr_format("%s/seed-%d", (*arguments)[*count - 1], kind);
        FILE *file = fopen(path, "wb");
        if (file) {
            fwrite(seed.items, 1, seed.count, file);
            fclose(file);
        }
        free(path);
        free(seed.items);
    }
    return 0;
}
