#include "server/store/build_rows.h"

#include "server/store/plots.h"

char *tr_spec_pack(const tr_build_spec *spec)
{
    tr_buffer text = {0};
    tr_json_open(&text, NULL, '{');
    tr_build_spec_write(spec, &text);
    tr_json_close(&text, '}');
    return text.items;
}

bool tr_spec_unpack(const char *text, tr_json *holder, tr_build_spec *spec)
{
    tr_error unused;
    *spec = (tr_build_spec){0};
    return tr_json_parse(text, strlen(text), holder) && tr_build_spec_read(holder, spec, &unused);
}

tr_stored_build tr_build_from_row(sqlite3_stmt *row)
{
    return (tr_stored_build){.id = (uint64_t)sqlite3_column_int64(row, 0),
                             .owner = (tr_user_id)sqlite3_column_int64(row, 1),
                             .cell = {sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)},
                             .spec = tr_column_text(row, 4),
                             .model = tr_column_text(row, 5)};
}

void tr_stored_build_free(const tr_stored_build *build)
{
    free(build->spec);
    free(build->model);
}

void tr_stored_builds_free(tr_stored_builds *builds)
{
    TR_EACH (build, *builds)
        tr_stored_build_free(build);
    free(builds->items);
}

tr_stored_build tr_find_build(tr_database *db, uint64_t id)
{
    sqlite3_stmt *row = tr_sql(db, "SELECT " TR_BUILD_COLUMNS " FROM builds WHERE id = ?", "i", id);
    tr_stored_build build = tr_sql_next(db, row) ? tr_build_from_row(row) : (tr_stored_build){id};
    sqlite3_reset(row);
    return build;
}

/* A little small, so that a wall may stand right on a boundary. */
static tr_box footprint_of(const tr_build_spec *spec)
{
    tr_pose pose = tr_build_pose(spec);
    tr_affine frame = tr_affine_from_pose(&pose);
    tr_box box = tr_box_transformed(tr_build_box(spec), &frame);
    tr_vec3 slack = {1e-4, 0, 1e-4};
    return (tr_box){tr_add(box.min, slack), tr_sub(box.max, slack)};
}

static bool check_quotas(tr_editing *editing, tr_user_id owner)
{
    if (tr_sql_run(editing->db, "SELECT builds FROM builders WHERE user = ?", "i", owner) >= TR_MOST_BUILDS_EACH)
        return tr_fail(&editing->refusal, TR_LIMIT, "one person may have %d builds; delete some first",
                       TR_MOST_BUILDS_EACH);
    return tr_sql_run(editing->db, "SELECT builds FROM totals", "") < TR_MOST_BUILDS ||
           tr_fail(&editing->refusal, TR_LIMIT, "this world is full: it holds %d builds", TR_MOST_BUILDS);
}

/* At any height, since the ground may move. What is long enough to be a wall keeps clear of all the newcomers' places.
 */
static bool check_clear_of_spawn(tr_editing *editing, const tr_build_spec *spec)
{
    const double clearance = 1, wall_length = 3, wall_clearance = 2.5;
    tr_pose pose = tr_build_pose(spec);
    tr_box box = tr_build_box(spec);
    tr_vec3 half = tr_mul(tr_box_half(box), pose.scale), spawn = tr_sub(editing->edit->spawn, pose.position);
    double yaw = tr_radians(spec->given & TR_BUILD_YAW ? spec->yaw : 0);
    tr_vec3 apart = {spawn.x * cos(yaw) - spawn.z * sin(yaw), 0, spawn.x * sin(yaw) + spawn.z * cos(yaw)};
    double wanted = 2 * tr_max(half.x, half.z) > wall_length ? wall_clearance : clearance;
    return editing->edit->moderates || tr_distance_to_box(apart, half) >= wanted ||
           tr_fail(&editing->refusal, TR_LIMIT, "that must keep %g m clear of where people come in", wanted);
}

bool tr_check_build(tr_editing *editing, tr_user_id owner, const tr_build_spec *spec, bool is_new)
{
    return tr_build_spec_check(spec, &editing->refusal) && tr_check_land(editing, owner, footprint_of(spec)) &&
           check_clear_of_spawn(editing, spec) && (!is_new || check_quotas(editing, owner));
}

static void write_row(tr_database *db, tr_stored_build *build)
{
    tr_json holder = {0};
    tr_build_spec spec;
    tr_spec_unpack(build->spec, &holder, &spec);
    tr_box box = footprint_of(&spec);
    build->cell = tr_square_at(spec.at, TR_CELL_SIDE);
    build->id = (uint64_t)tr_sql_run(
        db,
        "INSERT INTO builds VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (id) DO UPDATE"
        " SET cell_x = ?3, cell_z = ?4, min_x = ?5, min_z = ?6, max_x = ?7, max_z = ?8, spec = ?9 RETURNING id",
        "iiiiddddtt", build->id, build->owner, build->cell.x, build->cell.z, box.min.x, box.min.z, box.max.x, box.max.z,
        build->spec, build->model);
    tr_json_free(&holder);
}

uint64_t tr_put_build(tr_editing *editing, const tr_stored_build *build)
{
    tr_stored_build change = {.id = build->id,
                              .owner = build->owner,
                              .spec = build->spec ? tr_copy_text(build->spec) : NULL,
                              .model = build->model ? tr_copy_text(build->model) : NULL};
    if (change.spec)
        write_row(editing->db, &change);
    else
        tr_sql_run(editing->db, "DELETE FROM builds WHERE id = ?", "i", change.id);
    TR_PUSH(editing->outcome.changes, change);
    return change.id;
}
