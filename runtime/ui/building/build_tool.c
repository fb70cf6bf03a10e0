/* What is in hand: adjusting it, carrying it, its preview, and its form as JSON. */
#include "ui/building/build_tool.h"

#include "collision/picking.h"
#include "land/surface.h"
#include "scene/components/label.h"
#include "scene/components/material.h"
#include "scene/components/sign.h"
#include "scene/journal.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"
#include "scene/transform.h"

#include <string.h>

/* In metres and degrees. Two steps of size double it. */
static const double GRID = 0.5, TURN_STEP = 15, LIFT_STEP = 0.25, SIZE_STEP = 1.4142135623730951;
static const double USUAL_REACH = 1.5, MOST_REACH = 20, HIGHEST_SUPPORT = 2.2, DEEPEST_SUPPORT = 4;
static const double LEAST_SCALE = 0.05, MOST_SCALE = 100, GHOST_OPACITY = 0.6, GHOST_SWELLING = 0.01;

static const char *const SWATCHES[] = {"#d95f4c", "#ee9a45", "#f2d15c", "#6dbb63", "#4fc1b5", "#4f8fdb",
                                       "#9a72d6", "#ec8fb5", "#8a6240", "#f4f1ea", "#8d939c", "#2c3038"};

tr_build_tool tr_build_tool_create(void)
{
    tr_build_tool tool = {.snaps = true,
                          .end_item = tr_palette_size(),
                          .dig = {.radius = 3, .height = 1},
                          .reach = USUAL_REACH,
                          .preview = tr_world_create()};
    tr_build_tool_choose(&tool, 0);
    return tool;
}

static void replace(char **text, char *replacement)
{
    free(*text);
    *text = replacement;
}

static void put_down(tr_build_tool *tool)
{
    replace(&tool->source, NULL);
    replace(&tool->text, NULL);
    replace(&tool->url, NULL);
    tool->turn = tool->lift = 0;
    tool->selected = tool->original = tool->ghost = TR_WORLD;
    tool->is_picking = tool->closes_after = false;
    tool->swatch = -1;
}

void tr_build_tool_free(tr_build_tool *tool)
{
    put_down(tool);
    tr_world_destroy(tool->preview);
}

int tr_palette_size(void)
{
    int entries = 0;
    while (TR_CATALOGUE[entries].name)
        entries++;
    return entries + 1;
}

const tr_catalogue_entry *tr_palette_entry(int item)
{
    return item < tr_palette_size() ? &TR_CATALOGUE[item] : &TR_TERRAIN_BRUSHES[item - tr_palette_size()];
}

bool tr_build_tool_digs(const tr_build_tool *tool)
{
    return !tool->selected && tool->item >= tr_palette_size();
}

void tr_build_tool_choose(tr_build_tool *tool, int item)
{
    put_down(tool);
    const char *name = item < tr_palette_size() ? TR_CATALOGUE[item].name : NULL;
    tool->item = item;
    tool->fields = tr_palette_entry(item)->fields;
    tool->is_carried = true;
    tool->spec = (tr_build_spec){name ? name : "upload", TR_BUILD_AT | TR_BUILD_YAW, .scale = TR_ONES};
    tool->box = tr_build_box(&tool->spec);
}

/* Around its shapes, in its own frame. */
static tr_box box_of(const tr_world *world, tr_node build)
{
    tr_affine frame = tr_node_transform(world, build), within;
    tr_box box = TR_EMPTY_BOX;
    TR_EACH_IN_TREE (node, world, build) {
        if (!tr_node_mesh(world, node))
            continue;
        tr_oriented_box own = tr_drawable_box(world, node);
        if (tr_affine_within(&frame, &own.frame, &within))
            box = tr_box_join(box, tr_box_transformed(own.box, &within));
    }
    return tr_box_is_empty(box) ? tr_box_around(TR_ZERO, TR_ONES) : box;
}

static tr_text words_on(const tr_world *world, tr_node build)
{
    TR_EACH_CHILD (part, world, build)
        if (tr_node_sign(world, part))
            return tr_node_sign(world, part)->text;
    return tr_node_label(world, build);
}

void tr_build_tool_select(tr_build_tool *tool, const tr_world *world, tr_node build)
{
    put_down(tool);
    const tr_pose *pose = tr_node_pose(world, build);
    tool->selected = tr_node_build(world, build);
    tool->original = build;
    tool->fields = tr_build_fields(world, build);
    tool->is_carried = false;
    tool->spec = (tr_build_spec){.at = pose->position, .yaw = tr_node_angles(world, build).yaw, .scale = pose->scale};
    tool->box = box_of(world, build);
    tool->text = tr_text_printable(words_on(world, build));
}

void tr_build_tool_let_go(tr_build_tool *tool)
{
    tool->is_active &= !tool->closes_after;
    tr_build_tool_choose(tool, tool->item);
}

bool tr_may_change_build(const tr_visitor *visitor, tr_node build)
{
    const tr_visit *visit = tr_visitor_state(visitor);
    const tr_person *self = tr_visitor_person(visitor, visit->user);
    return tr_node_owner(tr_visitor_world(visitor), build) == visit->user ||
           (self && (strstr(self->roles, "admin") || strstr(self->roles, "moderator")));
}

void tr_build_tool_turn(tr_build_tool *tool, int direction)
{
    double degrees = direction * TURN_STEP;
    tool->turn += degrees;
    tool->spec.yaw = remainder(tool->spec.yaw + degrees, 360);
    tool->spec.given |= TR_BUILD_YAW;
}

void tr_build_tool_lift(tr_build_tool *tool, int direction)
{
    if (tr_build_tool_digs(tool)) {
        tr_terrain_brush_change_height(&tool->dig, direction);
        return;
    }
    double metres = direction * LIFT_STEP;
    tool->lift += metres;
    tool->spec.at.y += metres;
    tool->spec.given |= TR_BUILD_AT;
}

void tr_build_tool_rescale(tr_build_tool *tool, tr_vec3 scale)
{
    tr_build_spec *spec = &tool->spec;
    spec->at.y -= tool->box.min.y * (scale.y - spec->scale.y);
    spec->scale = scale;
    spec->given |= TR_BUILD_SCALE | TR_BUILD_AT;
}

void tr_build_tool_resize(tr_build_tool *tool, int direction)
{
    if (tr_build_tool_digs(tool)) {
        tr_terrain_brush_resize(&tool->dig, direction);
        return;
    }
    double factor = direction > 0 ? SIZE_STEP : 1 / SIZE_STEP;
    tr_vec3 scale = tr_scale(tool->spec.scale, factor);
    scale = (tr_vec3){tr_tidy(scale.x, 1e3), tr_tidy(scale.y, 1e3), tr_tidy(scale.z, 1e3)};
    double side = 2 * tr_largest(tr_mul(tr_box_half(tool->box), scale));
    if (factor > 1 ? tr_largest(scale) > MOST_SCALE || side > TR_MAX_BUILD_SIDE
                   : -tr_largest(tr_scale(scale, -1)) < LEAST_SCALE)
        return;
    tr_build_tool_rescale(tool, scale);
}

void tr_build_tool_next_color(tr_build_tool *tool)
{
    tool->swatch = (tool->swatch + 1) % (int)TR_COUNT(SWATCHES);
    tr_color_parse(SWATCHES[tool->swatch], &tool->spec.color);
    tool->spec.given |= TR_BUILD_COLOR;
}

void tr_build_tool_push(tr_build_tool *tool, int direction)
{
    tool->reach = tr_clamp(tool->reach + direction * GRID, GRID, MOST_REACH);
}

void tr_build_tool_pick_up(tr_build_tool *tool)
{
    tool->is_carried = true;
    tool->lift = 0;
    tool->spec.given |= TR_BUILD_AT;
}

static double snapped(double value, double step)
{
    return round(value / step) * step + 0.0;
}

/* The height of what a thing at that spot would rest on; over a drop, the terrain's or else that of the avatar's feet.
 */
static double support_at(const tr_build_tool *tool, const tr_world *world, tr_vec3 spot)
{
    tr_land land = tr_world_land(world);
    spot = tr_above_ground(world, spot);
    tr_ray down = {tr_add_scaled(spot, TR_AXIS_Y, HIGHEST_SUPPORT),
                   {0, -1, 0},
                   HIGHEST_SUPPORT + DEEPEST_SUPPORT,
                   tool->original,
                   .solid_only = true};
    tr_hit hit = tr_pick(world, &down);
    if (!hit.node && tr_land_covers(&land, spot.x, spot.z))
        spot.y = tr_land_height(&land, spot.x, spot.z, NULL);
    return tr_tidy(hit.node ? hit.point.y : spot.y, 1e6);
}

static void carry(tr_build_tool *tool, const tr_world *world, tr_vec3 feet, double heading)
{
    tr_build_spec *spec = &tool->spec;
    if (!tool->selected)
        spec->yaw = remainder(snapped(heading, tool->snaps ? 90 : 1) + 180 + tool->turn, 360) + 0.0;
    tr_vec3 half = tr_mul(tr_box_half(tool->box), spec->scale);
    double askew = tr_radians(spec->yaw - heading);
    double distance = tool->reach + fabs(half.x * sin(askew)) + fabs(half.z * cos(askew));
    tr_vec3 at = tr_add_scaled(feet, (tr_vec3){sin(tr_radians(heading)), 0, cos(tr_radians(heading))}, distance);
    if (tool->snaps)
        at = (tr_vec3){snapped(at.x, GRID), at.y, snapped(at.z, GRID)};
    spec->at = (tr_vec3){at.x, support_at(tool, world, at) - tool->box.min.y * spec->scale.y + tool->lift, at.z};
}

/* A selected build is shown as a box around it. */
static void pose_ghost(tr_build_tool *tool)
{
    tr_build_spec spec = tool->spec;
    if (tool->selected) {
        tr_pose pose = {spec.at, tr_quat_about(TR_AXIS_Y, spec.yaw), spec.scale};
        tr_affine frame = tr_affine_from_pose(&pose);
        spec.at = tr_affine_point(&frame, tr_box_centre(tool->box));
        spec.scale =
            tr_add_scaled(tr_mul(tr_scale(tr_box_half(tool->box), 2), spec.scale), TR_ONES, 4 * GHOST_SWELLING);
        spec.color = spec.given & TR_BUILD_COLOR ? spec.color : (tr_color){1, 0.85, 0.45, 1};
        spec.given = TR_BUILD_AT | TR_BUILD_YAW | TR_BUILD_SCALE | TR_BUILD_COLOR;
        spec.what = "cube";
    }
    tr_error impossible;
    if (!tool->ghost) {
        tr_world_clear(tool->preview);
        tr_journal_clear(tool->preview);
        tool->ghost = tr_build_make(tool->preview, &spec, NULL, &impossible);
        TR_REQUIRE(tool->ghost);
        tr_node_set_material_field(tool->preview, tool->ghost, TR_OPACITY, &GHOST_OPACITY);
    }
    /* Slightly larger, to avoid z-fighting with a build that has just been placed there. */
    spec.scale = tr_scale(spec.scale, 1 + GHOST_SWELLING);
    spec.given |= TR_BUILD_SCALE;
    tr_build_adjust(tool->preview, tool->ghost, &spec);
    double look[] = {spec.at.x,    spec.at.y,    spec.at.z,    spec.yaw,     spec.scale.x,       spec.scale.y,
                     spec.scale.z, spec.color.r, spec.color.g, spec.color.b, (double)tool->ghost};
    tool->digest = tr_hash_bytes(look, sizeof look);
}

/* Texts on the far side would show through the translucent preview, backwards. */
static void hide_far_texts(tr_build_tool *tool, double heading)
{
    tr_vec3 ahead = {sin(tr_radians(heading)), 0, cos(tr_radians(heading))};
    TR_EACH (text, *tr_world_signs(tool->preview)) {
        double opacity = tr_dot(tr_node_world_axes(tool->preview, *text).forward, ahead) < 0;
        tr_node_set_material_field(tool->preview, *text, TR_OPACITY, &opacity);
    }
}

static void stock_palette(tr_build_tool *tool, const tr_visit *visit)
{
    tool->first_item = visit->may_dig && !visit->may_build ? tr_palette_size() : 0;
    tool->end_item = tr_palette_size() + (visit->may_dig ? TR_DIG_TOOLS : 0);
    if (!tool->selected && (tool->item < tool->first_item || tool->item >= tool->end_item))
        tr_build_tool_choose(tool, tool->first_item);
}

/* A build gets a new object when the script or the connection starts again. */
static void find_original(tr_build_tool *tool, const tr_world *world)
{
    if (tool->original && tr_node_exists(world, tool->original) &&
        tr_node_build(world, tool->original) == tool->selected)
        return;
    tool->original = TR_WORLD;
    TR_EACH_CHILD (node, world, TR_WORLD)
        if (tr_node_build(world, node) == tool->selected)
            tool->original = node;
}

void tr_build_tool_update(tr_build_tool *tool, const tr_visitor *visitor, double heading)
{
    const tr_world *world = tr_visitor_world(visitor);
    tr_node avatar = tr_visitor_avatar(visitor);
    if (!tool->is_active && (tool->selected || tool->is_picking))
        tr_build_tool_choose(tool, tool->item);
    if (tool->selected)
        find_original(tool, world);
    if (tool->is_active && !avatar)
        return;
    stock_palette(tool, tr_visitor_state(visitor));
    if (tool->is_active && tr_build_tool_digs(tool)) {
        tool->dig.tool = (tr_dig_tool)(tool->item - tr_palette_size());
        tr_terrain_brush_aim(&tool->dig, world, tr_node_world_position(world, avatar), heading, tool->reach);
        tool->digest = tr_terrain_brush_show(&tool->dig, world, tool->preview, tool->digest);
        return;
    }
    tool->digest = 0;
    if (!tool->is_active)
        return;
    if (tool->is_carried)
        carry(tool, world, tr_node_world_position(world, avatar), heading);
    pose_ghost(tool);
    hide_far_texts(tool, heading);
}

bool tr_build_tool_takes(const tr_build_tool *tool, tr_detail detail)
{
    if (detail == TR_DETAIL_SOURCE)
        return !tool->selected && !tr_palette_entry(tool->item)->name;
    return tool->fields & (detail == TR_DETAIL_TEXT ? TR_BUILD_TEXT : TR_BUILD_TARGET | TR_BUILD_URL);
}

tr_detail tr_build_tool_lacks(const tr_build_tool *tool)
{
    unsigned lacking = tool->selected ? 0 : tool->fields & ~tool->spec.given;
    if (tr_build_tool_takes(tool, TR_DETAIL_SOURCE) && !tool->source)
        return TR_DETAIL_SOURCE;
    if (lacking & (TR_BUILD_TARGET | TR_BUILD_URL))
        return TR_DETAIL_DESTINATION;
    return lacking & TR_BUILD_TEXT && !tr_build_tool_takes(tool, TR_DETAIL_DESTINATION) ? TR_DETAIL_TEXT : TR_NO_DETAIL;
}

char *tr_build_tool_detail(const tr_build_tool *tool, const tr_visitor *visitor, tr_detail detail)
{
    tr_node avatar = tr_visitor_avatar(visitor);
    bool has_target = tool->spec.given & TR_BUILD_TARGET;
    /* Where a selected build leads is not known here, and no guess must take its place unnoticed. */
    if (detail == TR_DETAIL_DESTINATION &&
        (has_target || (!tool->selected && tool->fields & TR_BUILD_TARGET && avatar))) {
        tr_vec3 here = has_target ? tool->spec.target : tr_node_world_position(tr_visitor_world(visitor), avatar);
        return tr_format("%.2f %.2f %.2f", here.x, here.y, here.z);
    }
    const char *text = detail == TR_DETAIL_SOURCE ? tool->source : detail == TR_DETAIL_TEXT ? tool->text : tool->url;
    return tr_copy_text(text ? text : "");
}

static bool set_destination(tr_build_tool *tool, const char *typed, tr_error *err)
{
    unsigned fields = tool->fields;
    if (fields & TR_BUILD_URL && tr_is_url(typed)) {
        replace(&tool->url, tr_copy_text(typed));
        tool->spec.url = tool->url;
        tool->spec.given |= TR_BUILD_URL;
    } else if (fields & TR_BUILD_TARGET && tr_parse_point(typed, &tool->spec.target)) {
        tool->spec.given |= TR_BUILD_TARGET;
    } else {
        return tr_fail(err, TR_VALUE,
                       "a teleport leads to three numbers, such as 4 0 -10, and a link to an http or https URL");
    }
    return true;
}

bool tr_build_tool_set_detail(tr_build_tool *tool, tr_detail detail, const char *typed, tr_error *err)
{
    tool->ghost = TR_WORLD;
    if (detail == TR_DETAIL_DESTINATION)
        return set_destination(tool, typed, err);
    if (detail == TR_DETAIL_SOURCE) {
        replace(&tool->source, tr_model_source(typed, err));
        return tool->source != NULL;
    }
    if (strlen(typed) > TR_MAX_BUILD_TEXT)
        return tr_fail(err, TR_LIMIT, "a build's text is at most %d bytes, and this has %zu", TR_MAX_BUILD_TEXT,
                       strlen(typed));
    replace(&tool->text, tr_copy_text(typed));
    tool->spec.text = tool->text;
    tool->spec.given |= TR_BUILD_TEXT;
    return true;
}

static bool is_near(tr_vec3 a, tr_vec3 b, double tolerance)
{
    return tr_largest(tr_abs(tr_sub(a, b))) < tolerance;
}

bool tr_build_tool_is_built_already(const tr_build_tool *tool, const tr_world *world)
{
    const double SAME = 1e-3, SAME_BOX = 0.1; /* the catalogue's boxes are rounded */
    const tr_build_spec *spec = &tool->spec;
    TR_EACH_CHILD (node, world, TR_WORLD) {
        const tr_pose *pose = tr_node_pose(world, node);
        if (!tr_node_build(world, node) || !is_near(pose->position, spec->at, SAME) ||
            !is_near(pose->scale, spec->scale, SAME) ||
            fabs(remainder(tr_node_angles(world, node).yaw - spec->yaw, 360)) > SAME)
            continue;
        tr_box box = box_of(world, node);
        if (is_near(box.min, tool->box.min, SAME_BOX) && is_near(box.max, tool->box.max, SAME_BOX))
            return true;
    }
    return false;
}

uint64_t tr_build_tool_place(const tr_build_tool *tool, tr_visitor *visitor, tr_error *err)
{
    if (!tr_build_tool_digs(tool))
        return tr_send_request(visitor, tool->selected ? "change" : "build", tool->selected, &tool->spec, tool->source,
                               err);
    tr_message message = {TR_MESSAGE_DIG, .request = tr_dig_request(&tool->dig)};
    return tr_visitor_request(visitor, message, NULL, NULL);
}

void tr_build_tool_write(const tr_build_tool *tool, tr_buffer *out, const char *key)
{
    tr_build_spec whole = tool->spec;
    whole.given |= TR_BUILD_AT | TR_BUILD_YAW | TR_BUILD_SCALE | (tool->text ? TR_BUILD_TEXT : 0);
    whole.text = tool->text;
    tr_json_open(out, key, '{');
    tr_build_spec_write(&whole, out);
    tr_json_put_id(out, "given", tool->spec.given);
    tr_json_put_id(out, "item", (uint64_t)tool->item);
    tr_json_put_id(out, "selected", tool->selected);
    tr_json_put_id(out, "fields", tool->fields);
    tr_json_put_flag(out, "carried", tool->is_carried);
    tr_json_put_flag(out, "closesAfter", tool->closes_after);
    tr_json_put_flag(out, "snaps", tool->snaps);
    tr_json_put_vector(out, "min", tool->box.min);
    tr_json_put_vector(out, "max", tool->box.max);
    tr_json_put_number(out, "turn", tool->turn);
    tr_json_put_number(out, "lift", tool->lift);
    tr_json_put_number(out, "reach", tool->reach);
    if (tool->source)
        tr_json_put_text(out, "source", tool->source);
    tr_json_close(out, '}');
}

void tr_build_tool_read(tr_build_tool *tool, const tr_json *saved)
{
    tr_build_spec spec;
    tr_error unused;
    uint64_t item = tr_json_id(saved, "item");
    if (item >= (uint64_t)tr_palette_size() + TR_DIG_TOOLS || !tr_build_spec_read(saved, &spec, &unused))
        return;
    tr_build_tool_choose(tool, (int)item);
    tool->is_active = true;
    tool->selected = tr_json_id(saved, "selected");
    tr_replace_text(&tool->text, spec.text);
    tr_replace_text(&tool->url, spec.url);
    spec.what = tool->selected ? NULL : tool->spec.what;
    spec.text = tool->text;
    spec.url = tool->url;
    spec.given &= (unsigned)tr_json_id(saved, "given") & ~(unsigned)TR_BUILD_TAG;
    tool->spec = spec;
    tool->fields = (unsigned)tr_json_id(saved, "fields");
    tool->is_carried = tr_json_flag(saved, "carried");
    tool->closes_after = tr_json_flag(saved, "closesAfter");
    tool->snaps = tr_json_flag(saved, "snaps");
    tr_json_vector(saved, "min", &tool->box.min);
    tr_json_vector(saved, "max", &tool->box.max);
    tr_json_number(saved, "turn", &tool->turn);
    tr_json_number(saved, "lift", &tool->lift);
    tr_json_number(saved, "reach", &tool->reach);
    /* A file that can no longer be read is asked for again. */
    if (tr_json_text(saved, "source"))
        tool->source = tr_model_source(tr_json_text(saved, "source"), &unused);
}
