/* Whatever is done to a world, and however badly a viewer keeps up, their copy comes to equal it exactly. */
#include "replication.h"

enum { SEEDS = 12, BOUTS = 4, FRAMES_A_BOUT = 150, MOST_OBJECTS = 60 };

typedef struct {
    theatre t;
    uint64_t seed;
    tr_model *puppet;
    tr_image *images[2];
    tr_node dancer; /* is moved in every frame */
} play;

static size_t below(play *p, size_t count)
{
    return random_below(&p->seed, count);
}

static tr_vec3 any_point(play *p)
{
    double x = random_between(&p->seed, -9, 9), y = random_between(&p->seed, -9, 9);
    return (tr_vec3){x, y, random_between(&p->seed, -9, 9)};
}

static tr_node any_node(play *p)
{
    size_t left = below(p, tr_world_object_count(p->t.world));
    TR_EACH_CHILD (root, p->t.world, TR_WORLD)
        TR_EACH_IN_TREE (node, p->t.world, root)
            if (!left--)
                return node;
    return TR_WORLD;
}

static tr_node add_triangle(play *p)
{
    tr_geometry *geometry = tr_geometry_create();
    for (int i = 0; i < 3; i++)
        tr_geometry_add_vertex(geometry, any_point(p), TR_AXIS_Z, 0, 0);
    tr_geometry_add_triangle(geometry, 0, 1, 2);
    tr_geometry_finish(geometry);
    tr_mesh *mesh = tr_mesh_from_geometry(tr_world_meshes(p->t.world), geometry);
    tr_node node = tr_node_create(p->t.world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    return node;
}

static void make(play *p)
{
    static const tr_kind kinds[] = {TR_GROUP, TR_CAMERA, TR_LIGHT, TR_TEXT_SIGN, TR_PICTURE_SIGN};
    tr_world *world = p->t.world;
    tr_error unused;
    size_t choice = below(p, 12);
    if (choice < TR_COUNT(kinds))
        tr_node_create(world, kinds[choice], NULL, &unused);
    else if (choice == 5)
        tr_node_set_owner(world, add_cube(world, any_point(p), 1), 9, below(p, 2));
    else if (choice == 6)
        add_cube(world, any_point(p), 0.3);
    else if (choice == 7)
        add_triangle(p);
    else if (choice == 8)
        add_sound(world, random_between(&p->seed, 0.01, 0.5), below(p, 2), below(p, 2));
    else if (choice == 9)
        tr_node_from_model(world, p->puppet, below(p, 3) ? NULL : "skin", &unused);
    else
        tr_node_clone(world, any_node(p), &unused);
}

static tr_value any_value(play *p, const tr_property *property, double *room)
{
    static const char *const words[] = {"", "a", "b", "camera", "a b", "猫"};
    const tr_type *type = &property->type;
    const char *word = words[below(p, TR_COUNT(words))];
    if (property->access->inherited && !below(p, 4))
        return (tr_value){.unset = true};
    for (int i = 0; i < 4; i++)
        room[i] = random_between(&p->seed, 0.2, 1) * (type->max >= 1e12 && type->kind == TR_NUMBER ? 500 : 1);
    switch (type->kind) {
    case TR_FLAG:
        return (tr_value){.flag = below(p, 2)};
    case TR_INTEGER:
        return (tr_value){.number = (double)(below(p, 2) * below(p, 4))};
    case TR_CHOICE:
        return (tr_value){.choice = (int)below(p, 3)};
    case TR_TEXT:
    case TR_WORDS:
        return (tr_value){.text = {word, strlen(word)}};
    case TR_NODE:
        return (tr_value){.node = below(p, 4) ? any_node(p) : TR_WORLD};
    case TR_IMAGE:
        return (tr_value){.image = below(p, 3) ? p->images[below(p, 2)] : NULL};
    case TR_LINE_POINTS:
        return (tr_value){0};
    case TR_QUATERNION:
        return (tr_value){.quaternion = {room[0], -room[1], room[2], room[3]}};
    default:
        return tr_value_from_components(type, room, type->kind == TR_NUMBERS ? 1 : 4);
    }
}

static void change(play *p, tr_property_id id, bool gradually)
{
    double room[4];
    const tr_property *property = tr_property_by_id(id);
    tr_node node = any_node(p);
    tr_setting setting = {property, any_value(p, property, room)};
    if (!tr_nodes_check(p->t.world, &(tr_nodes){&node, 1}, &setting, 1, &(tr_error){0}))
        return;
    if (gradually && tr_type_is_gradual(&property->type) && !setting.value.unset)
        start_motion(&p->t, node, tween_of(id, setting.value), random_between(&p->seed, 0.01, 1), 1);
    else
        tr_node_set(p->t.world, node, id, setting.value, &(tr_error){0});
}

static void move(play *p)
{
    tr_motion motion = {(tr_motion_kind)below(p, TR_TURN + 1), .step = {TR_AXIS_Z, 5}};
    tr_spline *spline = tr_spline_create((tr_vec3[]){TR_ZERO, any_point(p), TR_ONES}, 3, below(p, 2));
    size_t choice = below(p, 6);
    if (choice == 0)
        motion = (tr_motion){TR_FOLLOW_PATH, .path = {spline, true}};
    else if (choice == 1)
        motion = (tr_motion){TR_ORBIT, .orbit = {{{TR_WORLD, any_point(p)}}, TR_AXIS_Y, 90, -1, below(p, 2)}};
    start_motion(&p->t, any_node(p), motion, random_between(&p->seed, 0.01, 0.5), (double)below(p, 2) + 1);
    tr_spline_release(spline);
}

static void direct(play *p, tr_node node)
{
    tr_world_settings settings = *tr_world_get_settings(p->t.world);
    settings.fade.a = settings.background.g = settings.fill = random_between(&p->seed, 0, 1);
    settings.camera = tr_node_kind(p->t.world, node) == TR_CAMERA ? node : settings.camera;
    tr_world_set_settings(p->t.world, &settings);
    TR_EACH_CHILD (root, p->t.world, TR_WORLD)
        if (tr_node_model(p->t.world, root) && below(p, 2))
            tr_play_clip(&p->t.stage->clips, p->t.world, root, &(tr_playback){0, 3, 0.1 * (double)below(p, 3)},
                         tr_world_time(p->t.world));
}

static void act(play *p)
{
    static const tr_property_id common[] = {TR_PROP_PARENT, TR_PROP_PARENT, TR_PROP_NAME,  TR_PROP_AT,
                                            TR_PROP_YAW,    TR_PROP_PITCH,  TR_PROP_COLOR, TR_PROP_ORIENTATION};
    tr_node node = any_node(p);
    size_t choice = below(p, 40);
    if (choice < 5 && tr_world_object_count(p->t.world) < MOST_OBJECTS)
        make(p);
    else if (choice < 6 && node != tr_world_first_camera(p->t.world))
        tr_node_delete(p->t.world, node);
    else if (choice < 20)
        change(p, (tr_property_id)(1 + below(p, TR_PROPERTY_END - 1)), below(p, 2));
    else if (choice < 33)
        change(p, common[below(p, TR_COUNT(common))], below(p, 2));
    else if (choice < 36)
        move(p);
    else if (choice < 37)
        tr_movers_stop(&p->t.stage->movers, (tr_motion_filter){node}, below(p, 2));
    else if (choice < 38)
        p->dancer = node;
    else if (below(p, 100))
        direct(p, node);
    else
        tr_stage_clear(p->t.stage);
}

/* The first watcher keeps up; the others have every trouble there is. */
static void trouble(play *p)
{
    for (size_t i = 1; i < p->t.watchers.count; i++) {
        watcher *w = p->t.watchers.items[i];
        w->skips ^= !below(p, 15);
        w->withholds_assets ^= !below(p, 30);
        w->latency = random_between(&p->seed, 0, 0.3);
        w->viewpoint.backlog = i % 2 ? (128 << 10) - below(p, 200) : 0;
        if (!below(p, 20))
            w->viewpoint = (tr_viewer_position){any_point(p), random_between(&p->seed, 0, 12)};
    }
}

static void play_bout(play *p)
{
    for (int frame = 0; frame < FRAMES_A_BOUT; frame++) {
        for (size_t acts = below(p, 6); acts; acts--)
            act(p);
        if (tr_node_exists(p->t.world, p->dancer))
            tr_node_set_pose(p->t.world, p->dancer, &(tr_pose){{frame * 0.01, 0, 0}, {1, frame, 0, 9}, TR_ONES});
        trouble(p);
        run_frames(&p->t, 1);
    }
    TR_EACH (w, p->t.watchers) {
        (*w)->skips = (*w)->withholds_assets = false;
        (*w)->viewpoint = (tr_viewer_position){.sight = INFINITY};
    }
    run_frames(&p->t, 90);
    p->t.is_stalled = true; /* so that no lifetime ends just as they are compared */
    run_frames(&p->t, 120);
    p->t.is_stalled = false;
    TR_EACH (w, p->t.watchers) {
        assert_true(tr_replica_has_arrived((*w)->replica));
        assert_copied(&p->t, *w, 0);
    }
}

static void copies_come_to_equal_the_world(void **state)
{
    const char *asked = getenv("TROUPE_SEEDS");
    for (uint64_t seed = 1; seed <= (asked ? strtoul(asked, NULL, 10) : SEEDS); seed++) {
        play p = {open_theatre(), seed << 32, make_puppet(), {tr_image_create(1, 2), tr_image_create(3, 1)}};
        p.t.frames = seed * 30000; /* so that a failure's frame tells its seed */
        add_watcher(&p.t, 1, INFINITY);
        for (int bout = 0; bout < BOUTS; bout++) {
            add_watcher(&p.t, 2 + (tr_user_id)bout, 5);
            play_bout(&p);
        }
        close_theatre(&p.t);
        tr_model_release(p.puppet);
        tr_image_release(p.images[0]);
        tr_image_release(p.images[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(copies_come_to_equal_the_world)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
