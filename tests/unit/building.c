/* Requests, rights, land, undo, paging and models, on a real stage and a real file. */
#include "data_file.h"

#include "base/clock.h"
#include "character/avatar.h"
#include "scene/components/name.h"
#include "scene/components/tag.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "server/building/building.h"
#include "server/store/builds.h"
#include "server/store/earthworks.h"

enum { ADA = 2, BO, MOD };

static const char TRIANGLE[] = "v 10 10 0\nv 30 10 0\nv 10 20 0\nf 1 2 3\n";

typedef struct {
    tr_store *store;
    tr_stage *stage;
    tr_building *building;
    char *importer;
    tr_texts heard;
    size_t taken;
    int last_request;
    tr_vec3 spawn;
} site;

/* A spawn that leaves the origin free to build on. */
static const tr_vec3 ASIDE = {-9, 0, 0};

static void hear(void *context, tr_user_id user, const tr_buffer *message)
{
    TR_PUSH(((site *)context)->heard, tr_copy_text(message->items));
}

static void frame(site *s)
{
    tr_store_flush(s->store);
    tr_building_update(s->building);
}

#define UNTIL(s, condition)                                                        \
    for (double end = tr_real_seconds() + 60; !(condition); usleep(200), frame(s)) \
    assert_true(tr_real_seconds() < end)

static tr_user *user(const site *s, tr_user_id id)
{
    return tr_stage_user(s->stage, id);
}

static void settle(site *s)
{
    for (tr_user_id id = ADA; id <= MOD; id++)
        UNTIL(s, tr_building_is_ready_for(s->building, user(s, id)));
}

static void raise_curtain(site *s)
{
    s->stage = tr_stage_create("test");
    s->stage->rules.walked = true;
    s->stage->rules.walk.spawn = s->spawn;
    s->stage->rules.build = s->stage->rules.dig = TR_EVERYONE_BUILDS;
    tr_building_attach(s->building, s->stage);
    for (tr_user_id id = ADA; id <= MOD; id++) {
        tr_user *who =
            tr_stage_admit(s->stage, &(tr_user){.id = id, .name = "x", .roles = id == MOD ? "moderator" : ""});
        tr_node_set_position(s->stage->world, who->avatar, TR_ZERO);
    }
    settle(s);
}

static void open_site(site *s, const char *path)
{
    const char *build = getenv("TROUPE_BUILD");
    *s = (site){open_store(path), .importer = tr_format("%s/troupe-import", build), .last_request = s->last_request,
                .spawn = s->spawn};
    s->building = tr_building_create(&(tr_building_options){s->store, s->importer, NULL, s, hear});
    raise_curtain(s);
}

static void close_site(site *s)
{
    tr_building_destroy(s->building);
    tr_stage_destroy(s->stage);
    close_store(s->store);
    tr_texts_free(&s->heard);
    free(s->importer);
}

static void reopen(site *s)
{
    close_site(s);
    open_site(s, "w");
}

/* With ' for ". */
static void send_as(site *s, tr_user_id id, int request, const char *type, const char *fields)
{
    char *text = tr_format("{'type':'%s','id':'r%d'%s%s}", type, request, *fields ? "," : "", fields);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    tr_json json = {0};
    tr_message message;
    assert_true(tr_json_parse(text, strlen(text), &json));
    assert_true(tr_message_read(&json, &message));
    tr_building_request(s->building, user(s, id), &message);
    tr_message_free(&message);
    tr_json_free(&json);
    free(text);
}

static const char *next(site *s)
{
    UNTIL(s, s->taken < s->heard.count);
    return s->heard.items[s->taken++];
}

static const char *ask(site *s, tr_user_id id, const char *type, const char *fields)
{
    send_as(s, id, ++s->last_request, type, fields);
    return next(s);
}

#define ANSWERS(s, id, type, fields, part)             \
    do {                                               \
        const char *answer = ask(s, id, type, fields); \
        assert_contains(answer, part);                 \
    } while (0)
#define DONE(s, id, type, fields) ANSWERS(s, id, type, fields, "\"done\"")

static tr_node object_of(const site *s, uint64_t build)
{
    TR_EACH_CHILD (node, s->stage->world, TR_WORLD)
        if (tr_node_build(s->stage->world, node) == build)
            return node;
    return TR_WORLD;
}

static tr_vec3 place_of(const site *s, uint64_t build)
{
    assert_true(object_of(s, build));
    return tr_node_world_position(s->stage->world, object_of(s, build));
}

static void assert_near(tr_vec3 actual, tr_vec3 expected)
{
    assert_float_equal(actual.x, expected.x, 1e-4);
    assert_float_equal(actual.y, expected.y, 1e-4);
    assert_float_equal(actual.z, expected.z, 1e-4);
}

static void put_at(site *s, tr_user_id id, tr_vec3 place)
{
    tr_node_set_position(s->stage->world, user(s, id)->avatar, place);
}

static void the_catalogue_keeps_its_sizes(void **state)
{
    tr_world *world = tr_world_create();
    for (const tr_catalogue_entry *entry = TR_CATALOGUE; entry->name; entry++) {
        tr_box box = tr_node_bounds(world, tr_build_make(world, &(tr_build_spec){entry->name}, NULL, &(tr_error){0}));
        assert_true(tr_distance(box.min, entry->box.min) < 0.1 && tr_distance(box.max, entry->box.max) < 0.1);
    }
    tr_box cube = tr_node_bounds(world, tr_build_make(world, &(tr_build_spec){"cube"}, NULL, &(tr_error){0}));
    assert_near(cube.min, (tr_vec3){-0.5, -0.5, -0.5});
    assert_near(cube.max, (tr_vec3){0.5, 0.5, 0.5});
    tr_world_destroy(world);
}

static void a_request_acts_once(void **state)
{
    site s = {0};
    const char *cube = "'what':'cube','at':[1,2,3],'tag':'mine'",
               *done = "{\"type\":\"done\",\"id\":\"r9\",\"build\":1}";
    open_site(&s, "w");
    send_as(&s, ADA, 9, "build", cube);
    send_as(&s, ADA, 9, "build", cube);
    assert_false(s.heard.count || object_of(&s, 1));
    assert_string_equal(next(&s), done);
    assert_true(tr_node_has_tag(s.stage->world, object_of(&s, 1), "build:mine"));
    reopen(&s);
    s.stage->rules.build = TR_NOBODY_BUILDS;
    send_as(&s, ADA, 9, "build", cube);
    assert_string_equal(next(&s), done);
    ANSWERS(&s, ADA, "build", cube, "may not build");
    assert_near(place_of(&s, 1), (tr_vec3){1, 2, 3});
    assert_int_equal(tr_node_owner(s.stage->world, object_of(&s, 1)), ADA);
    assert_int_equal(tr_building_count(s.building).stored, 1);
    close_site(&s);
}

static void mistakes_are_explained(void **state)
{
    static const char *const CASES[][2] = {
        {"'what':'cub','at':[0,0,0]", "give cube, sphere"},
        {"'what':'file:///x.obj','at':[0,0,0]", "cannot be built"},
        {"'what':'cube'", "needs `what` and `at`"},
        {"'what':'cube','at':[0,0]", "at must be three numbers"},
        {"'what':'cube','at':[501,0,0]", "out of reach"},
        {"'what':'cube','at':[0,0,0],'scale':[1,0,1]", "scale must be"},
        {"'what':'floor','at':[0,0,0],'scale':[26,1,1]", "would be 104 m"},
        {"'what':'cube','at':[0,0,0],'tag':'a b'", "one word"},
        {"'what':'link','at':[0,0,0],'url':'javascript:x'", "url must be"},
        {"'what':'teleport','at':[0,0,0]", "needs a target"},
        {"'what':'upload','at':[0,0,0],'file':'a.obj','size':40000000", "32 MB"},
    };
    site s = {0};
    open_site(&s, NULL);
    for (size_t i = 0; i < TR_COUNT(CASES); i++)
        ANSWERS(&s, ADA, "build", CASES[i][0], CASES[i][1]);
    assert_int_equal(tr_building_count(s.building).stored, 0);
    close_site(&s);
}

static void edits_belong_to_their_owner_and_undo_in_turn(void **state)
{
    site s = {.spawn = ASIDE};
    open_site(&s, "w");
    DONE(&s, ADA, "build", "'what':'cube','at':[1,0,0]");
    tr_node node = object_of(&s, 1);
    ANSWERS(&s, BO, "change", "'build':1,'yaw':5", "someone else's");
    ANSWERS(&s, BO, "delete", "'build':1", "someone else's");
    send_as(&s, ADA, 100, "change", "'build':1,'at':[2,0,0]");
    send_as(&s, ADA, 101, "change", "'build':1,'scale':[4,1,1]");
    next(&s);
    next(&s);
    assert_near(tr_node_bounds(s.stage->world, node).max, (tr_vec3){4, 0.5, 0.5});
    DONE(&s, ADA, "delete", "'build':1");
    assert_false(object_of(&s, 1));
    reopen(&s);
    DONE(&s, ADA, "undo", "");
    DONE(&s, ADA, "undo", "");
    assert_near(tr_node_bounds(s.stage->world, object_of(&s, 1)).max, (tr_vec3){2.5, 0.5, 0.5});
    DONE(&s, MOD, "change", "'build':1,'at':[7,0,0]");
    ANSWERS(&s, ADA, "undo", "", "changed it since");
    assert_near(place_of(&s, 1), (tr_vec3){7, 0, 0});
    ANSWERS(&s, BO, "undo", "", "nothing to undo");
    close_site(&s);
}

static void claimed_land_admits_only_its_owner(void **state)
{
    site s = {0};
    open_site(&s, NULL);
    ANSWERS(&s, ADA, "claim", "'at':[-9,0,9]", "where people arrive");
    DONE(&s, ADA, "claim", "'at':[40,0,8]"); /* x from 32 to 48 */
    ANSWERS(&s, BO, "claim", "'at':[33,0,1]", "claimed by");
    ANSWERS(&s, BO, "build", "'what':'cube','at':[31.6,50,8]", "claimed by");
    DONE(&s, BO, "build", "'what':'cube','at':[31.5,0,8]");
    ANSWERS(&s, BO, "change", "'build':1,'scale':[2,1,1]", "claimed by");
    ANSWERS(&s, BO, "change", "'build':1,'yaw':45", "claimed by");
    ANSWERS(&s, BO, "change", "'build':1,'at':[40,0,8]", "claimed by");
    ANSWERS(&s, BO, "unclaim", "'at':[40,0,8]", "someone else's");
    ANSWERS(&s, ADA, "claim", "'at':[20,0,8]", "has built on that plot");
    DONE(&s, ADA, "build", "'what':'cube','at':[40,0,8]");
    DONE(&s, MOD, "unclaim", "'at':[40,0,8]");
    DONE(&s, BO, "change", "'build':1,'at':[40,0,8]");
    close_site(&s);
}

static void quotas_hold(void **state)
{
    site s = {.spawn = ASIDE};
    open_site(&s, "w");
    run_sql("w",
            "INSERT INTO builders VALUES (2, 99999);"
            "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 15) INSERT INTO claims SELECT i, 9, 2 FROM n");
    DONE(&s, ADA, "claim", "'at':[100,0,0]");
    ANSWERS(&s, ADA, "claim", "'at':[200,0,0]", "16 plots");
    DONE(&s, ADA, "build", "'what':'cube','at':[0,0,0]");
    ANSWERS(&s, ADA, "build", "'what':'cube','at':[0,0,0]", "100000 builds");
    DONE(&s, ADA, "delete", "'build':1");
    DONE(&s, ADA, "build", "'what':'cube','at':[0,0,0]");
    run_sql("w", "UPDATE totals SET builds = 5000000");
    ANSWERS(&s, BO, "build", "'what':'cube','at':[0,0,0]", "world is full");
    close_site(&s);
}

static void requests_beyond_the_rate_wait_up_to_a_bound(void **state)
{
    site s = {.spawn = ASIDE};
    open_site(&s, NULL);
    double began = tr_real_seconds();
    for (int i = 1; i <= 1001; i++)
        send_as(&s, ADA, i, "build", "'what':'cube','at':[0,0,0]");
    const char *first = next(&s);
    assert_contains(first, "\"r1001\",\"reason\":\"too many");
    UNTIL(&s, object_of(&s, 13));
    assert_true((double)tr_building_count(s.building).stored <= 10 + 10 * (tr_real_seconds() - began));
    close_site(&s);
}

static void a_full_disk_refuses_until_there_is_room(void **state)
{
    site s = {.spawn = ASIDE};
    open_site(&s, "w");
    DONE(&s, ADA, "build", "'what':'cube','at':[1,0,0]");
    fill_disk(true);
    send_as(&s, ADA, 50, "change", "'build':1,'at':[2,0,0]");
    send_as(&s, ADA, 1, "build", "'what':'cube','at':[1,0,0]");
    const char *refused = next(&s), *repeated = next(&s);
    fill_disk(false);
    assert_contains(refused, "the disk is full");
    assert_contains(repeated, "\"done\"");
    assert_near(place_of(&s, 1), (tr_vec3){1, 0, 0});
    send_as(&s, ADA, 50, "change", "'build':1,'at':[2,0,0]");
    next(&s);
    assert_near(place_of(&s, 1), (tr_vec3){2, 0, 0});
    assert_null(tr_store_trouble(s.store));
    close_site(&s);
}

static void a_revert_spares_old_edits_and_others(void **state)
{
    site s = {.spawn = ASIDE};
    open_site(&s, "w");
    DONE(&s, ADA, "build", "'what':'cube','at':[1,0,0]");
    run_sql("w", "UPDATE edits SET time = time - 7200");
    DONE(&s, ADA, "change", "'build':1,'at':[9,0,0]");
    DONE(&s, ADA, "build", "'what':'cube','at':[2,0,0]");
    DONE(&s, ADA, "build", "'what':'cube','at':[3,0,0]");
    DONE(&s, ADA, "claim", "'at':[40,0,8]");
    DONE(&s, MOD, "change", "'build':3,'at':[4,0,0]");
    tr_building_revert(s.building, ADA, 3600, MOD);
    const char *notice = next(&s);
    assert_contains(notice, "Undid 3 edits, and left 1");
    assert_near(place_of(&s, 1), (tr_vec3){1, 0, 0});
    assert_false(object_of(&s, 2));
    assert_near(place_of(&s, 3), (tr_vec3){4, 0, 0});
    DONE(&s, BO, "claim", "'at':[40,0,8]");
    close_site(&s);
}

static void builds_follow_people_and_stay_put(void **state)
{
    site s = {.spawn = ASIDE};
    open_site(&s, "w");
    DONE(&s, ADA, "build", "'what':'tree','at':[1,0,0]");
    run_sql("w", "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 5000) INSERT INTO builds SELECT NULL, 3,"
                 " 100, 0, 0, 0, 0, 0, '{\"what\":\"cube\",\"at\":[6400,0,0],\"tag\":\"far\"}', NULL FROM n");
    reopen(&s);
    assert_int_equal(tr_building_count(s.building).present, 1);
    put_at(&s, ADA, (tr_vec3){6250, 0, 0});
    assert_false(tr_building_is_ready_for(s.building, user(&s, ADA)));
    settle(&s);
    assert_int_equal(tr_count_tagged(s.stage->world, "build:far"), 5000);
    put_at(&s, ADA, TR_ZERO);
    UNTIL(&s, tr_building_count(s.building).present == 1);
    assert_int_equal(tr_count_tagged(s.stage->world, "build:far"), 0);

    tr_node_set_position(s.stage->world, object_of(&s, 1), TR_ONES);
    frame(&s);
    assert_near(place_of(&s, 1), (tr_vec3){1, 0, 0});
    tr_node_delete(s.stage->world, object_of(&s, 1));
    frame(&s);
    assert_true(object_of(&s, 1));
    send_as(&s, ADA, 70, "build", "'what':'cube','at':[5,0,0]");
    tr_building_attach(s.building, NULL);
    tr_stage_destroy(s.stage);
    next(&s);
    raise_curtain(&s);
    assert_true(object_of(&s, 1) && object_of(&s, 5002));
    close_site(&s);
}

static tr_vec3 step_to(site *s, tr_vec3 place)
{
    put_at(s, BO, place);
    frame(s);
    return tr_node_world_position(s->stage->world, user(s, BO)->avatar);
}

static void teleports_and_links_act(void **state)
{
    site s = {0};
    open_site(&s, NULL);
    DONE(&s, ADA, "build", "'what':'teleport','at':[2,0,0],'target':[30,1,0]");
    DONE(&s, ADA, "build", "'what':'teleport','at':[30,0,0],'target':[2,0,0]");
    DONE(&s, ADA, "build", "'what':'link','at':[0,0,5],'url':'https://example.org/','text':'[exit] $x {'");
    assert_near(step_to(&s, (tr_vec3){1, 0, 0}), (tr_vec3){1, 0, 0});
    assert_near(step_to(&s, (tr_vec3){1.5, 0, 0}), (tr_vec3){30, 1, 0});
    frame(&s);
    assert_near(step_to(&s, (tr_vec3){30, 0, 0}), (tr_vec3){30, 0, 0});
    step_to(&s, (tr_vec3){31, 0, 0});
    assert_near(step_to(&s, (tr_vec3){30.5, 0, 0}), (tr_vec3){2, 0, 0});
    tr_world *world = s.stage->world;
    tr_building_click(s.building, user(&s, ADA), tr_node_first_child(world, object_of(&s, 1)));
    assert_near(tr_node_world_position(world, user(&s, ADA)->avatar), (tr_vec3){30, 1, 0});
    tr_building_click(s.building, user(&s, ADA), tr_node_first_child(world, object_of(&s, 3)));
    assert_string_equal(next(&s), "{\"type\":\"link\",\"url\":\"https://example.org/\"}");
    close_site(&s);
}

static bool send_piece(site *s, size_t offset, const char *bytes, size_t size)
{
    tr_buffer section = {0};
    char *id = tr_format("r%d", s->last_request);
    tr_put_sized(&section, id, strlen(id));
    tr_put_count(&section, offset);
    tr_buffer_append(&section, bytes + offset, size);
    tr_reader reader = tr_reader_of(section.items, section.count);
    bool sound = tr_building_upload(s->building, user(s, ADA), &reader);
    free(section.items);
    free(id);
    return sound;
}

/* It starts over once, as after a lost connection. */
static const char *upload(site *s, const char *type, const char *bytes)
{
    size_t size = strlen(bytes);
    char *fields = tr_format("'what':'upload','at':[5,0,0],'file':'a.obj','size':%zu", size);
    send_as(s, ADA, ++s->last_request, type, fields);
    assert_true(send_piece(s, 0, bytes, 4));
    assert_false(send_piece(s, 5, bytes, 1) || send_piece(s, 4, bytes, size - 3));
    send_as(s, ADA, s->last_request, type, fields);
    assert_true(send_piece(s, 0, bytes, 8) && send_piece(s, 8, bytes, size - 8));
    free(fields);
    return next(s);
}

static bool wears_model(const site *s)
{
    return tr_find_child(s->stage->world, user(s, ADA)->avatar, TR_WORN_MODEL);
}

static void models_are_stored_once_fitted_and_worn(void **state)
{
    site s = {0};
    open_site(&s, "w");
    upload(&s, "build", TRIANGLE);
    assert_true(object_of(&s, 1));
    uint64_t bytes = tr_building_count(s.building).model_bytes;
    upload(&s, "build", TRIANGLE);
    upload(&s, "wear", TRIANGLE);
    const char *junk = upload(&s, "build", "no model at all");
    assert_contains(junk, "\"failed\"");
    assert_int_equal(tr_building_count(s.building).model_bytes, bytes);
    remove_tree("troupe");
    reopen(&s);
    put_at(&s, BO, (tr_vec3){9000, 0, 0});
    run_sql("w", "INSERT INTO builds SELECT NULL, 2, 140, 0, 0, 0, 0, 0, json_set(spec, '$.at[0]', 9000), model"
                 " FROM builds WHERE id = 1");
    tr_building_catch_up(s.building);
    assert_true(object_of(&s, 3));
    UNTIL(&s, wears_model(&s));
    tr_box box = tr_node_bounds(s.stage->world, object_of(&s, 2));
    assert_near(box.min, (tr_vec3){4, 0, 0});
    assert_near(box.max, (tr_vec3){6, 1, 0});
    DONE(&s, ADA, "wear", "");
    assert_false(wears_model(&s));
    close_site(&s);
}

static void a_model_of_too_many_parts_is_refused(void **state)
{
    site s = {0};
    tr_buffer text = {0};
    tr_buffer_print(&text, "%s", TRIANGLE);
    for (int i = 0; i < 1001; i++)
        tr_buffer_print(&text, "o p%d\nf 1 2 3\n", i);
    open_site(&s, NULL);
    const char *answer = upload(&s, "build", text.items);
    assert_contains(answer, "may have 1000 parts");
    assert_int_equal(tr_building_count(s.building).model_bytes, 0);
    free(text.items);
    close_site(&s);
}

/* Asks to build from an upload of `size` bytes, and sends the first `sent` of them. */
static void upload_in_pieces(site *s, const char *bytes, size_t size, size_t sent)
{
    enum { PIECE = 32768 };
    char *fields = tr_format("'what':'upload','at':[5,0,0],'file':'a.obj','size':%zu", size);
    send_as(s, ADA, ++s->last_request, "build", fields);
    for (size_t at = 0; at < sent; at += PIECE)
        assert_true(send_piece(s, at, bytes, sent - at < PIECE ? sent - at : PIECE));
    free(fields);
}

static void a_model_of_too_many_triangles_is_refused(void **state)
{
    site s = {0};
    tr_buffer text = {0};
    tr_buffer_print(&text, "%s", TRIANGLE);
    for (int i = 0; i < 500000; i++)
        tr_buffer_print(&text, "f 1 2 3\n");
    open_site(&s, NULL);
    upload_in_pieces(&s, text.items, text.count, text.count);
    const char *answer = next(&s);
    assert_contains(answer, "may have 500000 triangles, and this has 500001");
    assert_int_equal(tr_building_count(s.building).model_bytes, 0);
    free(text.items);
    close_site(&s);
}

static void too_many_uploads_at_once_are_refused(void **state)
{
    site s = {0};
    char *zeros = calloc(1, TR_MAX_UPLOAD_SIZE);
    open_site(&s, NULL);
    upload_in_pieces(&s, zeros, TR_MAX_UPLOAD_SIZE, TR_MAX_UPLOAD_SIZE);
    upload_in_pieces(&s, zeros, TR_MAX_UPLOAD_SIZE, TR_MAX_UPLOAD_SIZE);
    upload_in_pieces(&s, TRIANGLE, strlen(TRIANGLE), strlen(TRIANGLE));
    for (int i = 1; i <= 3; i++) {
        const char *answer = next(&s);
        assert_int_equal(strstr(answer, "too much is being uploaded") != NULL, strstr(answer, "\"r3\"") != NULL);
    }
    const char *later = upload(&s, "build", TRIANGLE);
    assert_contains(later, "\"done\"");
    free(zeros);
    close_site(&s);
}

static void earthworks_are_counted_for_each_and_for_all(void **state)
{
    site s = {0};
    open_site(&s, "w");
    run_sql("w", "INSERT INTO diggers VALUES (2, 19999); UPDATE totals SET earthworks = 249998");
    DONE(&s, ADA, "dig", "'tool':'raise','at':[90,0,0]");
    ANSWERS(&s, ADA, "dig", "'tool':'raise','at':[90,0,0]", "may have 20000 earthworks");
    DONE(&s, BO, "dig", "'tool':'raise','at':[90,0,0]");
    ANSWERS(&s, BO, "dig", "'tool':'raise','at':[90,0,0]", "holds 250000 earthworks");
    DONE(&s, ADA, "undo", "");
    DONE(&s, ADA, "dig", "'tool':'raise','at':[90,0,0]");
    close_site(&s);
}

static void old_requests_are_forgotten(void **state)
{
    site s = {0};
    const char *cube = "'what':'cube','at':[5,0,0]";
    open_site(&s, "w");
    DONE(&s, ADA, "build", cube);
    run_sql("w", "INSERT INTO requests (user, serial, id, build) VALUES (2, 199999, 'long after', 0)");
    for (uint64_t later = 1; later <= 2; later++) {
        DONE(&s, ADA, "build", cube);
        send_as(&s, ADA, 1, "build", cube);
        const char *answer = next(&s);
        assert_contains(answer, "\"done\"");
        assert_int_equal(object_of(&s, later + 2) != TR_WORLD, later == 2);
    }
    close_site(&s);
}

static void only_unused_models_make_way(void **state)
{
    site s = {0};
    const char *other = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    open_site(&s, "w");
    upload(&s, "build", TRIANGLE);
    run_sql("w", "UPDATE models SET size = 256 << 20; UPDATE totals SET model_bytes = 4096 << 20");
    const char *own = upload(&s, "build", other), *all = upload(&s, "wear", other);
    assert_contains(own, "may use 256 MB");
    assert_contains(all, "no room for more models");
    DONE(&s, ADA, "delete", "'build':1");
    const char *worn = upload(&s, "wear", other);
    assert_contains(worn, "\"done\"");
    ANSWERS(&s, ADA, "undo", "", "Undone: wearing the model");
    ANSWERS(&s, ADA, "undo", "", "dropped to make room");
    close_site(&s);
}

static void assert_ground(const site *s, double x, double z, double height)
{
    tr_land land = tr_world_land(s->stage->world);
    assert_float_equal(tr_land_height(&land, x, z, NULL), height, 1e-6);
}

static void digging_acts_once_and_undoes_in_turn(void **state)
{
    site s = {0};
    open_site(&s, "w");
    for (int again = 0; again < 2; again++) {
        send_as(&s, ADA, 900, "dig", "'tool':'raise','at':[20,0,0],'height':2");
        const char *answer = next(&s);
        assert_contains(answer, "done");
    }
    DONE(&s, BO, "dig", "'tool':'lower','at':[20,0,0],'height':0.5");
    assert_ground(&s, 20, 0, 1.5);
    DONE(&s, ADA, "dig", "'tool':'restore','at':[21,0,0]");
    assert_ground(&s, 20, 0, -0.5);
    ANSWERS(&s, ADA, "dig", "'tool':'restore','at':[21,0,0]", "no earthwork of yours");
    DONE(&s, ADA, "undo", "");
    assert_ground(&s, 20, 0, 1.5);
    tr_building_revert(s.building, BO, 3600, MOD);
    const char *notice = next(&s);
    assert_contains(notice, "Undid 1 edit");
    assert_ground(&s, 20, 0, 2);
    DONE(&s, MOD, "dig", "'tool':'restore','at':[21,0,0]");
    reopen(&s);
    ANSWERS(&s, ADA, "undo", "", "someone else has changed it");
    DONE(&s, BO, "dig", "'tool':'flatten','at':[20,5,0]");
    DONE(&s, MOD, "undo", "");
    assert_ground(&s, 20, 0, 5);
    assert_int_equal(tr_earthworks_count(tr_store_earthworks(s.store), true), 2);
    close_site(&s);
}

static void digging_keeps_to_the_rules(void **state)
{
    site s = {0};
    open_site(&s, "w");
    DONE(&s, BO, "claim", "'at':[40,0,8]");
    DONE(&s, BO, "build", "'what':'cube','at':[-20,0,0]");
    ANSWERS(&s, ADA, "dig", "'tool':'clear','at':[29,0,8]", "claimed by");
    ANSWERS(&s, ADA, "dig", "'tool':'raise','at':[-24,0,0]", "someone else's build");
    DONE(&s, ADA, "dig", "'tool':'clear','at':[-24,0,0]");
    DONE(&s, ADA, "dig", "'tool':'lower','at':[-24,0,4]");
    DONE(&s, BO, "dig", "'tool':'raise','at':[-20,0,0]");
    DONE(&s, BO, "build", "'what':'cube','at':[-24,-1,4]");
    ANSWERS(&s, ADA, "undo", "", "someone else's build");
    ANSWERS(&s, ADA, "dig", "'tool':'lower','at':[4,0,0]", "where people come in");
    ANSWERS(&s, ADA, "dig", "'tool':'raise','at':[9000,0,0]", "out of reach");
    ANSWERS(&s, ADA, "dig", "'tool':'raise','at':[90,0,0],'radius':33", "from 0.5 to 32");
    ANSWERS(&s, ADA, "dig", "'tool':'flatten','at':[90,17,0]", "16 m at most");
    ANSWERS(&s, ADA, "dig", "'tool':'blast','at':[90,0,0]", "the tool must be");
    for (int i = 0; i < TR_MOST_IN_A_PILE; i++) {
        uint64_t id = tr_store_reserve_earthwork(s.store, 0);
        tr_store_keep_earthwork(s.store, id, &(tr_earthwork){id, TR_RAISING, 90, 1, 3, 1});
    }
    ANSWERS(&s, BO, "dig", "'tool':'raise','at':[90,0,0]", "of about that size");
    DONE(&s, BO, "dig", "'tool':'raise','at':[90,0,0],'radius':5");
    s.stage->rules.dig = TR_BUILDERS_BUILD;
    ANSWERS(&s, BO, "dig", "'tool':'raise','at':[0,0,90]", "may not dig");
    DONE(&s, MOD, "dig", "'tool':'raise','at':[0,0,90]");
    close_site(&s);
}

static void undo_and_redo_name_every_kind_of_edit(void **state)
{
    static const struct {
        const char *type, *fields, *words;
    } edits[] = {{"build", "'what':'sign','at':[9,0,0],'text':'hi'", "building the sign"},
                 {"change", "'build':1,'at':[12,0,0]", "changing the sign"},
                 {"claim", "'at':[40,0,8]", "claiming the plot"},
                 {"dig", "'tool':'lower','at':[40,0,8]", "lowering the ground"},
                 {"dig", "'tool':'clear','at':[40,0,8]", "clearing the trees"},
                 {"dig", "'tool':'restore','at':[40,0,8]", "restoring the land"},
                 {"dig", "'tool':'raise','at':[40,0,8],'height':2", "raising the ground"},
                 {"unclaim", "'at':[40,0,8]", "giving up the plot"},
                 {"build", "'what':'cube','at':[-9,0,0]", "building the cube"},
                 {"delete", "'build':2", "deleting the cube"}};
    site s = {0};
    open_site(&s, "w");
    for (size_t i = 0; i < TR_COUNT(edits); i++)
        DONE(&s, ADA, edits[i].type, edits[i].fields);
    reopen(&s);
    ANSWERS(&s, ADA, "redo", "", "nothing to redo");
    for (size_t i = TR_COUNT(edits); i--;)
        ANSWERS(&s, ADA, "undo", "", edits[i].words);
    assert_false(object_of(&s, 1));
    assert_ground(&s, 40, 8, 0);
    reopen(&s);
    for (size_t i = 0; i < TR_COUNT(edits); i++)
        ANSWERS(&s, ADA, "redo", "", edits[i].words);
    assert_near(place_of(&s, 1), (tr_vec3){12, 0, 0});
    assert_false(object_of(&s, 2));
    assert_ground(&s, 40, 8, 2);
    send_as(&s, ADA, s.last_request, "redo", "");
    const char *repeated = next(&s);
    assert_contains(repeated, "\"text\":\"Redone: deleting the cube\"");
    close_site(&s);
}

static void redo_ends_at_a_new_edit_or_a_revert_and_obeys_the_rules(void **state)
{
    site s = {0};
    open_site(&s, "w");
    DONE(&s, ADA, "build", "'what':'cube','at':[40,0,8]");
    DONE(&s, ADA, "undo", "");
    DONE(&s, ADA, "dig", "'tool':'raise','at':[-20,0,0]");
    ANSWERS(&s, ADA, "redo", "", "nothing to redo");
    DONE(&s, ADA, "undo", "");
    s.stage->rules.dig = TR_NOBODY_BUILDS;
    ANSWERS(&s, ADA, "redo", "", "raising the ground cannot be redone: you may not dig");
    s.stage->rules.dig = TR_EVERYONE_BUILDS;
    DONE(&s, ADA, "redo", "");
    tr_building_revert(s.building, ADA, 3600, MOD);
    next(&s);
    ANSWERS(&s, ADA, "redo", "", "nothing to redo");
    DONE(&s, BO, "build", "'what':'cube','at':[40,0,8]");
    DONE(&s, BO, "undo", "");
    DONE(&s, MOD, "claim", "'at':[40,0,8]");
    ANSWERS(&s, BO, "redo", "", "building the cube cannot be redone, and is passed over: that land is claimed");
    close_site(&s);
}

static void the_muted_cannot_bring_words_back(void **state)
{
    site s = {0};
    open_site(&s, "w");
    tr_account ada = *tr_account_save(s.store, &(tr_account){.name = "Ada", .name_key = "ada", .roles = ""});
    DONE(&s, ada.id, "build", "'what':'sign','at':[9,0,0],'text':'rude'");
    DONE(&s, ada.id, "undo", "");
    ada.muted = true;
    tr_account_save(s.store, &ada);
    ANSWERS(&s, ada.id, "redo", "", "you have been muted");
    assert_false(object_of(&s, 1));
    close_site(&s);
}

static void wearing_is_undone_before_an_older_build(void **state)
{
    site s = {0};
    open_site(&s, "w");
    DONE(&s, ADA, "build", "'what':'cube','at':[9,0,0]");
    s.stage->rules.build = s.stage->rules.dig = TR_NOBODY_BUILDS;
    char *fields = tr_format("'what':'upload','file':'a.obj','size':%zu", strlen(TRIANGLE));
    send_as(&s, ADA, ++s.last_request, "wear", fields);
    send_as(&s, ADA, 900, "undo", ""); /* while the upload is under way */
    frame(&s);
    assert_true(send_piece(&s, 0, TRIANGLE, strlen(TRIANGLE)));
    next(&s);
    const char *undone = next(&s);
    assert_contains(undone, "Undone: wearing the model");
    UNTIL(&s, !wears_model(&s));
    ANSWERS(&s, ADA, "undo", "", "building the cube cannot be undone: you may not build");
    ANSWERS(&s, ADA, "redo", "", "Redone: wearing the model");
    UNTIL(&s, wears_model(&s));
    assert_true(object_of(&s, 1));
    free(fields);
    close_site(&s);
}

static void a_model_without_its_materials_is_explained(void **state)
{
    site s = {0};
    open_site(&s, NULL);
    const char *answer = upload(&s, "build", "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_contains(answer, "\"done\"");
    const char *notice = next(&s);
    assert_contains(notice, "paint.mtl");
    assert_contains(notice, "in one zip file");
    close_site(&s);
}

static void an_object_tells_which_fields_its_build_has(void **state)
{
    tr_world *world = tr_world_create();
    for (const tr_catalogue_entry *entry = TR_CATALOGUE; entry->name; entry++) {
        tr_build_spec spec = {entry->name, TR_BUILD_TEXT, .text = "words"};
        assert_int_equal(tr_build_fields(world, tr_build_make(world, &spec, NULL, &(tr_error){0})), entry->fields);
    }
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_catalogue_keeps_its_sizes),
        IN_SCRATCH(a_request_acts_once),
        IN_SCRATCH(mistakes_are_explained),
        IN_SCRATCH(edits_belong_to_their_owner_and_undo_in_turn),
        IN_SCRATCH(claimed_land_admits_only_its_owner),
        IN_SCRATCH(quotas_hold),
        IN_SCRATCH(requests_beyond_the_rate_wait_up_to_a_bound),
        IN_SCRATCH(a_full_disk_refuses_until_there_is_room),
        IN_SCRATCH(a_revert_spares_old_edits_and_others),
        IN_SCRATCH(builds_follow_people_and_stay_put),
        IN_SCRATCH(digging_acts_once_and_undoes_in_turn),
        IN_SCRATCH(digging_keeps_to_the_rules),
        IN_SCRATCH(teleports_and_links_act),
        IN_SCRATCH(models_are_stored_once_fitted_and_worn),
        IN_SCRATCH(a_model_of_too_many_parts_is_refused),
        IN_SCRATCH(a_model_of_too_many_triangles_is_refused),
        IN_SCRATCH(too_many_uploads_at_once_are_refused),
        IN_SCRATCH(earthworks_are_counted_for_each_and_for_all),
        IN_SCRATCH(old_requests_are_forgotten),
        IN_SCRATCH(only_unused_models_make_way),
        IN_SCRATCH(undo_and_redo_name_every_kind_of_edit),
        IN_SCRATCH(redo_ends_at_a_new_edit_or_a_revert_and_obeys_the_rules),
        IN_SCRATCH(the_muted_cannot_bring_words_back),
        IN_SCRATCH(wearing_is_undone_before_an_older_build),
        IN_SCRATCH(a_model_without_its_materials_is_explained),
        IN_SCRATCH(an_object_tells_which_fields_its_build_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
