/* Builds the objects that a room file's records describe. */
#include "scene/rooms/room_plan.h"

#include "asset/color.h"
#include "scene/components/material.h"
#include "scene/components/name.h"
#include "scene/components/solid.h"
#include "scene/rooms/interior.h"
#include "scene/transform.h"

#include <string.h>
#include <strings.h>

static const double LARGEST = 1e7, SMALLEST = 1e-3, REQUIRED = NAN;
static const double WALL_THICKNESS = 0.06, PARTITION_THICKNESS = 0.02, OPENING_REACH = 0.08, EYE_HEIGHT = 1.9;

typedef struct {
    tr_node node;
    tr_vec3 size;
    const tr_entry *record;
} opening;

/* The first fault is kept, and later readings give harmless values, so only loops need to ask about it. */
typedef struct {
    tr_world *world;
    const char *name;
    tr_texture_source textures;
    tr_error *err;
    bool failed;
    tr_node root, first_room;
    const tr_entry *eye;
    size_t objects_before;
    TR_ARRAY(opening) openings; /* cut last, since their walls may come later in the file */
} plan;

static void refuse(plan *p, const tr_entry *entry, const char *subject, const char *fault)
{
    if (!p->failed)
        tr_error_set(p->err, TR_FILE, "%s:%d: %.60s %s", p->name, entry->line, subject, fault);
    p->failed = true;
}

static bool may_go_on(plan *p, const tr_entry *entry)
{
    if (tr_world_object_count(p->world) - p->objects_before > TR_MAX_PLAN_OBJECTS)
        refuse(p, entry, "the file", "makes more than 200,000 objects");
    p->failed = p->failed || !tr_check_room_to_build(p->world, p->err);
    return !p->failed;
}

static double number_in(plan *p, const tr_entry *entry, const char *key, double least)
{
    char *text = tr_copy_text(entry->text), *comma = strchr(text, ',');
    const char *digits = text + (*text == '-');
    if (comma && *digits != '0' && comma > digits && comma - digits <= 3 && strlen(comma) == 4)
        refuse(p, entry, key,
               "may have a thousands separator or a decimal comma; write it with a point, or with neither");
    if (comma)
        *comma = comma[1] ? '.' : '\0';
    double value;
    if (!tr_parse_decimal(text, &value) || value < least || value > LARGEST) {
        char *fault = tr_format("must be a number from %g to %g, not \"%.60s\"", least, LARGEST, entry->text);
        refuse(p, entry, key, fault);
        free(fault);
        value = 1;
    }
    free(text);
    return value;
}

static double field_from(plan *p, const tr_entry *record, const char *key, double fallback, double least)
{
    const tr_entry *field = tr_entry_field(record, key);
    if (field)
        return number_in(p, field, key, least);
    if (isnan(fallback))
        refuse(p, record, key, "is missing from this record");
    return isnan(fallback) ? 1 : fallback;
}

static double number(plan *p, const tr_entry *record, const char *key, double fallback)
{
    return field_from(p, record, key, fallback, -LARGEST);
}

static double extent(plan *p, const tr_entry *record, const char *key, double fallback)
{
    return field_from(p, record, key, fallback, SMALLEST);
}

static const char *text_of(const tr_entry *record, const char *key, const char *fallback)
{
    const tr_entry *field = tr_entry_field(record, key);
    return field && *field->text ? field->text : fallback;
}

static tr_vec3 corner_of(plan *p, const tr_entry *record)
{
    double x = number(p, record, "x", 0), y = number(p, record, "y", 0);
    return (tr_vec3){x, y, number(p, record, "z", 0)};
}

/* Whether a comma with no blank joins two items where it would not if the list were laid out in groups of three. */
static bool has_decimal_comma(const tr_entry *list)
{
    size_t joined = 0, count = list->parts.count;
    for (size_t i = 0; i < count; i++)
        joined += i % 3 && list->parts.items[i].is_joined;
    return joined && joined < count - (count + 2) / 3;
}

/* Something that stands at one point may list more, which are ignored. */
static void read_points(plan *p, const tr_entry *record, tr_vec3 *points, size_t count)
{
    const tr_entry *list = tr_entry_field(record, "coords");
    double n[12] = {0};
    if (!list || list->parts.count < 3 * count || (count > 1 && list->parts.count > 3 * count))
        refuse(p, list ? list : record, "coords",
               count > 1 ? "must be a [ list ] of 12 numbers" : "must be [ x, y, z ]");
    else if (list->parts.count % 3 || (list->parts.count > 3 * count && has_decimal_comma(list)))
        refuse(p, list, "coords", "must be [ x, y, z ]; in a list a comma parts numbers, so decimals need a point");
    else
        for (size_t i = 0; i < 3 * count; i++)
            n[i] = number_in(p, &list->parts.items[i], "each of coords", -LARGEST);
    for (size_t i = 0; i < count; i++)
        points[i] = (tr_vec3){n[3 * i], n[3 * i + 1], n[3 * i + 2]};
}

static tr_node add_group_at_coords(plan *p, tr_node parent, const tr_entry *record, const char *kind)
{
    tr_vec3 at;
    read_points(p, record, &at, 1);
    return tr_add_group(p->world, parent, text_of(record, "name", kind), at);
}

static tr_color shaded(tr_color c, double towards, double share)
{
    return (tr_color){c.r + (towards - c.r) * share, c.g + (towards - c.g) * share, c.b + (towards - c.b) * share, c.a};
}

static bool is_misspelt_shade(const char *word)
{
    tr_suggestion suggestion = {.word = word};
    tr_suggestion_offer(&suggestion, "light");
    tr_suggestion_offer(&suggestion, "dark");
    tr_suggestion_offer(&suggestion, "very");
    return suggestion.best && suggestion.distance;
}

/* Such as `very dark brown`. Beside a colour, other words are passed over, as in `pale sky blue`. */
static bool read_color_phrase(plan *p, const tr_entry *field, tr_color *color)
{
    if (!field || !*field->text)
        return false;
    char *words = tr_copy_text(field->text), *rest = NULL;
    bool has_typo = false;
    bool found = false;
    double towards = 0, share = 0, stress = 1;
    for (char *word = strtok_r(words, " \t_-", &rest); word; word = strtok_r(NULL, " \t_-", &rest)) {
        bool is_light = strcasecmp(word, "light") == 0;
        if (is_light || strcasecmp(word, "dark") == 0) {
            towards = is_light;
            share = 0.3;
        }
        stress = strcasecmp(word, "very") == 0 ? 2 : stress;
        /* The web's brown is a red. */
        bool is_color = tr_color_parse(strcasecmp(word, "brown") == 0 ? "#996633" : word, color);
        found |= is_color;
        has_typo |= !is_color && (is_misspelt_shade(word) || strpbrk(word, "0123456789"));
    }
    free(words);
    if (!found || has_typo) {
        char *fault = tr_format("must be a colour such as \"very dark brown\", not \"%.60s\"", field->text);
        refuse(p, field, "color", fault);
        free(fault);
    }
    if (found)
        *color = shaded(*color, towards, share * stress);
    return found;
}

static void apply_material(plan *p, tr_node node, const tr_entry *record)
{
    const char *texture = text_of(record, "texture", text_of(record, "tex", NULL));
    tr_image *image = NULL;
    if (texture && !p->failed)
        p->failed = !p->textures.load(p->textures.context, texture, &image, p->err);
    if (image && !p->failed)
        p->failed = !tr_node_set(p->world, node, TR_PROP_TEXTURE, (tr_value){.image = image}, p->err);
    tr_color color = {1, 1, 1, 1};
    if (read_color_phrase(p, tr_entry_field(record, "color"), &color) || image)
        tr_paint(p->world, node, color);
}

/* Its texture stands upright, from whichever corner the file begins. */
static tr_node add_quad(plan *p, tr_node parent, const char *name, const tr_vec3 c[4])
{
    static const double uv[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    int lowest = 0;
    for (int i = 1; i < 4; i++)
        lowest = c[i].y + c[(i + 1) % 4].y < c[lowest].y + c[(lowest + 1) % 4].y ? i : lowest;
    tr_geometry *quad = tr_geometry_create();
    quad->two_sided = true;
    for (int i = 0; i < 4; i++)
        tr_geometry_add_vertex(quad, tr_sub(c[(lowest + i) % 4], c[0]), TR_AXIS_Y, uv[i][0], uv[i][1]);
    tr_geometry_add_polygon(quad, (uint32_t[]){0, 1, 2, 3}, 4);
    tr_node node = tr_add_surface(p->world, parent, name, quad);
    tr_node_set_position(p->world, node, c[0]);
    return node;
}

/* A rectangle becomes a slab, which openings can cut; anything else gives TR_WORLD. */
static tr_node add_partition(plan *p, tr_node parent, const char *name, const tr_vec3 c[4])
{
    tr_vec3 a = tr_sub(c[1], c[0]), b = tr_sub(c[3], c[0]), normal = tr_cross(a, b);
    if (tr_distance(tr_add(c[1], b), c[2]) > SMALLEST || fabs(tr_dot(a, b)) > SMALLEST || !tr_normalize(&normal))
        return TR_WORLD;
    tr_vec3 up = fabs(a.y) > fabs(b.y) ? a : b, across = fabs(a.y) > fabs(b.y) ? b : a;
    tr_node wall = tr_add_group(p->world, parent, name, tr_mix(c[0], c[2], 0.5));
    tr_node_set_world_facing(p->world, wall, normal, tr_scale(up, up.y < 0 ? -1 : 1));
    tr_vec3 half = {tr_length(across) / 2, tr_length(up) / 2, PARTITION_THICKNESS / 2};
    tr_add_slab(p->world, wall, tr_box_around(TR_ZERO, half));
    return wall;
}

static tr_node add_wall(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    const char *name = text_of(record, "name", *record->key ? record->key : "wall");
    tr_vec3 corners[4];
    read_points(p, record, corners, 4);
    tr_node wall = blocks ? add_partition(p, parent, name, corners) : TR_WORLD;
    return wall ? wall : add_quad(p, parent, name, corners);
}

static void add_faces(plan *p, tr_node box, const tr_entry *container, tr_box *bounds)
{
    TR_EACH (part, container->parts) {
        if (!part->is_record)
            add_faces(p, box, part, bounds);
        if (!tr_entry_is(part, "Wall") || !may_go_on(p, part))
            continue;
        tr_vec3 corners[4];
        read_points(p, part, corners, 4);
        apply_material(p, add_quad(p, box, "wall", corners), part);
        for (int i = 0; i < 4; i++)
            *bounds = tr_box_join(*bounds, (tr_box){corners[i], corners[i]});
    }
}

static tr_node add_box(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    tr_node box = tr_add_group(p->world, parent, text_of(record, "name", "box"), TR_ZERO);
    tr_box bounds = TR_EMPTY_BOX;
    add_faces(p, box, record, &bounds);
    if (blocks && !tr_box_is_empty(bounds))
        tr_node_set_material_field(p->world, tr_add_block(p->world, box, "bulk", bounds), TR_OPACITY, &(double){0});
    return box;
}

static tr_node add_opening(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    bool is_door = tr_entry_is(record, "Door");
    tr_vec3 at = corner_of(p, record), size = {extent(p, record, "w", is_door ? 1 : REQUIRED), 0, 2 * OPENING_REACH};
    size.y = extent(p, record, "height", REQUIRED);
    double plane = number(p, record, "plane", REQUIRED);
    if (plane != 1 && plane != 3)
        refuse(p, tr_entry_field(record, "plane"), "plane", "must be 1, for constant x, or 3, for constant z");
    at = tr_add_scaled(at, plane == 1 ? TR_AXIS_Z : TR_AXIS_X, size.x / 2);
    tr_node node = tr_add_group(p->world, parent, text_of(record, "name", is_door ? "door" : "opening"), at);
    tr_node_set_angles(p->world, node, (tr_angles){.yaw = plane == 1 ? -90 : 0});
    if (is_door)
        tr_build_door(p->world, node, size);
    TR_PUSH(p->openings, (opening){node, size, record});
    return node;
}

static tr_node add_ramp(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    bool is_platform = number(p, record, "type", 1) == 3;
    double width = extent(p, record, "width", REQUIRED), height = extent(p, record, "height", REQUIRED);
    tr_vec3 size = {width, height, extent(p, record, "length", REQUIRED)};
    double steps = is_platform ? 1 : field_from(p, record, "numsteps", 0, 0);
    if (steps > TR_MAX_STEPS || steps != floor(steps))
        refuse(p, tr_entry_field(record, "numsteps"), "numsteps", "must be at most 1,000, and a whole number");
    tr_node ramp = add_group_at_coords(p, parent, record, is_platform ? "platform" : "stairs");
    tr_node_set_position(p->world, ramp, tr_add_scaled(tr_node_pose(p->world, ramp)->position, TR_AXIS_X, width / 2));
    tr_build_stairs(p->world, ramp, size, p->failed ? 1 : (int)steps);
    return ramp;
}

typedef struct {
    TR_ARRAY(double) heights;
    size_t columns;
} grid;

static void end_row(plan *p, const tr_entry *at, grid *g, size_t *length)
{
    g->columns = g->columns ? g->columns : *length;
    if (*length && *length != g->columns)
        refuse(p, at, "heights", "must have rows of one length");
    *length = 0;
}

/* A row is a list of its own, or a line. */
static void read_rows(plan *p, const tr_entry *list, grid *g)
{
    size_t length = 0;
    for (size_t i = 0; i < list->parts.count; i++) {
        const tr_entry *item = &list->parts.items[i];
        if (item->parts.count) {
            read_rows(p, item, g);
            continue;
        }
        TR_PUSH(g->heights, number_in(p, item, "each of heights", -LARGEST));
        if (length > 1 && item->is_joined != item[-1].is_joined)
            refuse(p, item, "heights",
                   "has commas in some gaps only; in a list a comma parts numbers, so decimals need a point");
        length++;
        if (i + 1 == list->parts.count || item[1].line != item->line || item[1].parts.count)
            end_row(p, item, g, &length);
    }
}

static tr_geometry *grid_geometry(const grid *g, double width, double length)
{
    uint32_t columns = (uint32_t)g->columns, rows = (uint32_t)(g->heights.count / g->columns);
    tr_geometry *ground = tr_geometry_create();
    ground->two_sided = true;
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++) {
            double u = column / (columns - 1.0), v = row / (rows - 1.0);
            tr_vec3 point = {u * width, g->heights.items[row * columns + column], v * length};
            uint32_t last = tr_geometry_add_vertex(ground, point, TR_AXIS_Y, u, v), turn = (row + column) % 2;
            if (!row || !column)
                continue;
            uint32_t cell[] = {last - columns - 1, last - 1, last, last - columns, last - columns - 1};
            tr_geometry_add_triangle(ground, cell[turn], cell[turn + 1], cell[turn + 2]);
            tr_geometry_add_triangle(ground, cell[turn], cell[turn + 2], cell[turn + 3]);
        }
    return ground;
}

static tr_node add_height_field(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    tr_node field = add_group_at_coords(p, parent, record, "heightfield");
    double width = extent(p, record, "width", REQUIRED), length = extent(p, record, "length", REQUIRED);
    const tr_entry *heights = tr_entry_field(record, "heights");
    grid g = {0};
    if (heights)
        read_rows(p, heights, &g);
    if (g.columns < 2 || g.heights.count < 2 * g.columns)
        refuse(p, heights ? heights : record, "heights", "must have at least two rows of two, each on its own line");
    else if (!p->failed)
        tr_add_surface(p->world, field, "ground", grid_geometry(&g, width, length));
    free(g.heights.items);
    return field;
}

static void add_top_on_legs(tr_world *world, tr_node parent, const char *name, double x, double height, double z)
{
    tr_add_block(world, parent, name, (tr_box){{-x, height * 0.94, -z}, {x, height, z}});
    for (int i = 0; i < 4; i++) {
        tr_vec3 middle = {x * (i & 1 ? 0.85 : -0.85), height * 0.47, z * (i & 2 ? 0.85 : -0.85)};
        tr_add_block(world, parent, "leg", tr_box_around(middle, (tr_vec3){0.025, middle.y, 0.025}));
    }
}

static tr_node add_furniture(plan *p, tr_node parent, const tr_entry *record, const char *kind)
{
    tr_node node = add_group_at_coords(p, parent, record, kind);
    double heading = number(p, record, "position", 0);
    tr_node_set_angles(p->world, node, (tr_angles){.yaw = heading + number(p, record, "angle", 0)});
    return node;
}

static tr_node add_chair(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    tr_node chair = add_furniture(p, parent, record, "chair");
    double x = extent(p, record, "width", 0.45) / 2, height = extent(p, record, "height", 0.9);
    add_top_on_legs(p->world, chair, "seat", x, height / 2, x);
    tr_add_block(p->world, chair, "back", (tr_box){{-x, height / 2, -x}, {x, height, -0.85 * x}});
    return chair;
}

static tr_node add_table(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    tr_node table = add_furniture(p, parent, record, "table");
    double x = extent(p, record, "width", 1.5) / 2, z = extent(p, record, "length", 0.8) / 2;
    add_top_on_legs(p->world, table, "top", x, extent(p, record, "height", 0.75), z);
    return table;
}

static tr_node add_blinds(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    enum { SLATS = 16 };
    tr_node blinds = add_furniture(p, parent, record, "blinds");
    double x = extent(p, record, "width", 1) / 2, pitch = extent(p, record, "height", 1.2) / SLATS;
    for (int i = 1; i <= SLATS; i++)
        tr_add_block(p->world, blinds, "slat", (tr_box){{-x, (i - 0.7) * pitch, -0.01}, {x, i * pitch, 0.01}});
    return blinds;
}

static void add_contents(plan *p, tr_node parent, const tr_entry *container, bool blocks);

static void finish_floor_or_ceiling(plan *p, tr_node room, const tr_entry *record, const char *name)
{
    const tr_entry *wall = tr_entry_field(record, name);
    if (!wall || !wall->is_record)
        return;
    tr_node side = tr_find_child(p->world, room, name);
    if (tr_entry_field(wall, "coords")) {
        tr_vec3 corners[4];
        read_points(p, wall, corners, 4);
        tr_node_delete(p->world, side);
        side = add_partition(p, room, name, corners);
        side = side ? side : add_quad(p, room, name, corners);
        tr_node_set_solid(p->world, side, true);
    }
    apply_material(p, side, wall);
}

/* The room's group stays at the file's origin, since all that is in it has the file's coordinates. Its texture and
 * solidity go to its sides, or its decorations would inherit them. */
static void add_room(plan *p, tr_node parent, const tr_entry *record)
{
    tr_vec3 corner = corner_of(p, record), size;
    size.x = extent(p, record, "w", REQUIRED);
    size.y = extent(p, record, "h", REQUIRED);
    size.z = extent(p, record, "l", REQUIRED);
    tr_vec3 middle = tr_add(corner, (tr_vec3){size.x / 2, 0, size.z / 2});
    tr_node room = tr_add_group(p->world, parent, text_of(record, "name", "room"), TR_ZERO);
    tr_build_room(p->world, room, size, WALL_THICKNESS);
    TR_EACH_CHILD (side, p->world, room) {
        tr_node_set_position(p->world, side, tr_add(tr_node_pose(p->world, side)->position, middle));
        tr_node_set_solid(p->world, side, true);
        apply_material(p, side, record);
    }
    if (!p->first_room) {
        p->first_room = room;
        tr_node_set_position(p->world, tr_find_child(p->world, p->root, "eye"),
                             tr_add_scaled(middle, TR_AXIS_Y, EYE_HEIGHT));
    }
    finish_floor_or_ceiling(p, room, record, "floor");
    finish_floor_or_ceiling(p, room, record, "ceiling");
    add_contents(p, room, record, true);
}

static void add_record(plan *p, tr_node parent, const tr_entry *record, bool blocks)
{
    static const struct {
        const char *type;
        tr_node (*add)(plan *p, tr_node parent, const tr_entry *record, bool blocks);
    } kinds[] = {{"Wall", add_wall},    {"Box", add_box},     {"Opening", add_opening},
                 {"Door", add_opening}, {"Ramp", add_ramp},   {"HeightField", add_height_field},
                 {"Chair", add_chair},  {"Table", add_table}, {"Windowblinds", add_blinds}};
    if (tr_entry_is(record, "Room"))
        add_room(p, p->root, record);
    if (tr_entry_is(record, "Eye"))
        p->eye = record;
    for (size_t i = 0; i < TR_COUNT(kinds); i++)
        if (tr_entry_is(record, kinds[i].type)) {
            tr_node node = kinds[i].add(p, parent, record, blocks);
            tr_node_set_solid(p->world, node, blocks);
            apply_material(p, node, record);
        }
}

static void add_contents(plan *p, tr_node parent, const tr_entry *container, bool blocks)
{
    TR_EACH (part, container->parts) {
        if (strcasecmp(part->key, "floor") == 0 || strcasecmp(part->key, "ceiling") == 0 || !may_go_on(p, part))
            continue;
        bool part_blocks = blocks && strcasecmp(part->key, "decorations") != 0;
        if (part->is_record)
            add_record(p, parent, part, part_blocks);
        else
            add_contents(p, parent, part, part_blocks);
    }
}

static tr_vec3 eye_point(plan *p, const char *const keys[3], tr_vec3 fallback)
{
    double x = number(p, p->eye, keys[0], fallback.x), y = number(p, p->eye, keys[1], fallback.y);
    return (tr_vec3){x, y, number(p, p->eye, keys[2], fallback.z)};
}

static void aim_eye(plan *p, tr_node eye)
{
    tr_vec3 from = eye_point(p, (const char *[]){"posx", "posy", "posz"}, tr_node_pose(p->world, eye)->position);
    tr_vec3 to = eye_point(p, (const char *[]){"lookx", "looky", "lookz"}, tr_sub(from, TR_AXIS_Z));
    tr_node_set_position(p->world, eye, from);
    tr_node_set_world_facing(p->world, eye, tr_sub(to, from), TR_AXIS_Y);
}

static void build(plan *p, const tr_entry *file)
{
    tr_node eye = tr_add_group(p->world, p->root, "eye", (tr_vec3){0, EYE_HEIGHT, 0});
    p->eye = file; /* until an Eye is found, so that every field takes its default */
    add_contents(p, p->root, file, true);
    if (!tr_node_next_sibling(p->world, eye))
        refuse(p, file, "it", "holds nothing to build; a room file has records such as Room { ... }");
    aim_eye(p, eye);
    TR_EACH (o, p->openings)
        if (may_go_on(p, o->record))
            p->failed = !tr_cut_opening(p->world, p->root, o->node, o->size, &(size_t){0}, p->err);
}

tr_node tr_node_from_room_file(tr_world *world, const char *name, const void *bytes, size_t size,
                               tr_texture_source textures, tr_error *err)
{
    plan p = {world, name, textures, err, .objects_before = tr_world_object_count(world)};
    tr_entry file;
    if (tr_parse_room_file(name, bytes, size, &file, err) && may_go_on(&p, &file)) {
        p.root = tr_add_group(world, TR_WORLD, NULL, TR_ZERO);
        build(&p, &file);
        p.failed = p.failed || !tr_check_room_file(name, &file, err);
        if (p.failed)
            tr_node_delete(world, p.root);
    }
    tr_entry_free(&file);
    free(p.openings.items);
    return p.failed ? TR_WORLD : p.root;
}
