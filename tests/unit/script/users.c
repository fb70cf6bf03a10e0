/* Users, their input and their views, as a script sees them. */
#include "../script_fixture.h"

#include "scene/components/label.h"
#include "scene/components/name.h"
#include "scene/transform.h"

static tr_node find(const play *p, const char *path)
{
    return tr_find_path(p->stage->world, path, NULL);
}

static void expect_at(const play *p, tr_node node, tr_vec3 place)
{
    assert_true(tr_distance(tr_node_world_position(p->stage->world, node), place) < 1e-9);
}

static void those_there_from_the_start_join_after_startmovie(void **state)
{
    play p = {0};
    open_script(&p, "SetWorld -spawn {1 2 3}; Tell all [GetUsers]/[GetObjectPosition [UserAvatar 5]]\n"
                    "on userjoin {user} { Tell $user [GetFrame] }; on startmovie { Tell all start }");
    tr_user *ada = admit(&p, 5, "Ada");
    begin(&p);
    expect_log(&p, "5/1.0 2.0 3.0|start|to Ada: 0|");
    assert_true(tr_node_world_axes(p.stage->world, ada->avatar).forward.z < -0.999);
    tr_stage_update_user(p.stage, ada, &(tr_user){.name = ada->name, .away = true});
    assert_string_equal(tr_node_label(p.stage->world, ada->avatar).bytes, "Ada (away)");
    finish(&p);
}

static void a_crowd_is_spread_around_the_spawn_but_not_through_a_wall(void **state)
{
    play p = {0};
    start(&p, "SetWorld; CreateCube 20 1 20 -at {0 -0.5 0} -solid 1; CreateCube 0.1 3 20 -at {0.8 1.5 0} -solid 1");
    tr_vec3 places[5];
    for (int i = 0; i < 5; i++) {
        places[i] = tr_node_world_position(p.stage->world, admit(&p, i + 2, "x")->avatar);
        assert_true(places[i].x < 0.75 && tr_distance(places[i], TR_ZERO) < 2.5);
        for (int k = 0; k < i; k++)
            assert_true(tr_distance(places[i], places[k]) > 0.3);
    }
    assert_true(tr_distance(places[0], TR_ZERO) == 0);
    finish(&p);
}

static void keys_are_each_users_own_and_are_released_on_leaving(void **state)
{
    play p = {0};
    start(&p, "on keydown {user} { Tell all \"+$user [KeyPressed a -user 2][KeyPressed a -user 3][KeyPressed a]\" }\n"
              "on keyup {user} { Tell all \"-$user [KeyPressed a]\" }; on userleave {user} { Tell all left$user }");
    tr_user *ada = admit(&p, 2, "Ada"), *bo = admit(&p, 3, "Bo");
    tr_key a = tr_key_by_name("a");
    tr_stage_user_key(p.stage, ada, a, true);
    tr_stage_user_key(p.stage, ada, a, false);
    tr_stage_user_key(p.stage, bo, a, true);
    step(&p, 1);
    expect_log(&p, "+2 101|+3 111|");
    step(&p, 1);
    expect_log(&p, "-2 1|");
    tr_stage_dismiss(p.stage, bo);
    step(&p, 1);
    expect_log(&p, "-3 0|left3|");
    finish(&p);
}

static void a_flood_from_everyone_is_cut_short(void **state)
{
    play p = {0};
    start(&p, "set n 0; on chat {} { incr n }; Wait 0; Wait 0; Tell all $n");
    for (tr_user_id id = 2; id < 132; id++)
        admit(&p, id, "x");
    step(&p, 1);
    for (tr_user_id id = 2; id < 132; id++)
        for (int i = 0; i < 256; i++)
            tr_stage_chat(p.stage, tr_stage_user(p.stage, id), "x");
    step(&p, 1);
    expect_log(&p, "32768|");
    finish(&p);
}

static void a_flood_from_one_user_leaves_room_for_others(void **state)
{
    play p = {0};
    start(&p, "array set n {}; on chat {name} { incr n($name) }; Wait 0; Wait 0; Tell all $n(Ada)/$n(Bo)");
    tr_user *ada = admit(&p, 2, "Ada"), *bo = admit(&p, 3, "Bo");
    step(&p, 1);
    for (int i = 0; i < 100000; i++)
        tr_stage_chat(p.stage, ada, "x");
    tr_stage_chat(p.stage, bo, "x");
    step(&p, 1);
    expect_log(&p, "256/1|");
    finish(&p);
}

static void chat_and_commands_stay_text(void **state)
{
    play p = {0};
    start(&p, "on chat {text name user} { Tell all \"$user $name $text\" }\n"
              "on command -name go {words} { Tell all [llength $words]:[join $words ,] }");
    tr_user *ada = admit(&p, 2, "[Ada");
    tr_stage_chat(p.stage, ada, "[exit] $x { 😀");
    assert_true(tr_stage_command(p.stage, ada, "go  [exit] \"$x  { \\"));
    assert_true(tr_stage_command(p.stage, ada, "go"));
    assert_false(tr_stage_command(p.stage, ada, "gone"));
    step(&p, 1);
    expect_log(&p, "2 [Ada [exit] $x { 😀|4:[exit],\"$x,{,\\|0:|");
    finish(&p);
}

static void a_click_on_a_part_reaches_its_parent_in_the_order_written(void **state)
{
    play p = {0};
    start(&p, "set t [CreateCube 1 1 1 -name tank -tag armour]; CreateCube 1 1 1 -name gun -parent tank\n"
              "CreateCube 1 1 1 -name other\n"
              "foreach f [list $t {} other tank/gun @armour tank] {\n"
              "  on mouseup {*}[if {$f ne {}} {list -object $f}] {object} { Tell all [GetObject $object -name] } }\n"
              "on mouseup {point button user} { Tell all \"$point $button $user\" }\n"
              "on mouseenter -object tank { Tell all in }; on mouseleave -object tank { Tell all out }");
    tr_user *ada = admit(&p, 2, "Ada");
    tr_stage_mouse(p.stage, ada, TR_MOUSE_UP, find(&p, "gun"), (tr_vec3){1, 2, 3}, 3);
    step(&p, 1);
    expect_log(&p, "tank|gun|gun|tank|tank|1.0 2.0 3.0 3 2|");
    const char *const path[] = {"tank", "gun", "other"};
    for (int i = 0; i < 3; i++) {
        tr_stage_mouse(p.stage, ada, TR_MOUSE_ENTER, find(&p, path[i]), TR_ZERO, 0);
        tr_stage_mouse(p.stage, ada, TR_MOUSE_LEAVE, find(&p, path[i]), TR_ZERO, 0);
    }
    step(&p, 1);
    expect_log(&p, "in|out|");
    finish(&p);
}

static void a_question_ends_with_its_answer_another_question_or_a_departure(void **state)
{
    play p = {0};
    start(&p, "on chat {user text} { Tell all \"$text=[Ask $user $text]\" }");
    tr_user *ada = admit(&p, 2, "Ada");
    tr_stage_chat(p.stage, ada, "one");
    step(&p, 2);
    uint64_t first = p.question;
    tr_stage_chat(p.stage, ada, "two");
    step(&p, 2);
    expect_log(&p, "ask Ada: one|ask Ada: two|one=|");
    tr_stage_answer(p.stage, ada, first, "late");
    tr_stage_answer(p.stage, ada, p.question, "[exit] {");
    tr_stage_chat(p.stage, ada, "three");
    step(&p, 2);
    expect_log(&p, "ask Ada: three|two=[exit] {|");
    tr_stage_dismiss(p.stage, ada);
    step(&p, 1);
    expect_log(&p, "three=|");
    tr_stage_chat(p.stage, admit(&p, 3, "Bo"), "open");
    step(&p, 1);
    tr_stage_finish(p.stage);
    expect_log(&p, "ask Bo: open|ask Bo: (withdrawn)|");
    finish(&p);
}

static void nothing_breaks_for_one_who_has_left(void **state)
{
    play p = {0};
    start(&p, "SetWorld; Tell 2 x; TeleportUser 2 {1 1 1}; MoveCamera 1 -user 2; Caption x -user 2 -wait 0\n"
              "Tell all [list [UserName 2] [UserName 9] [UserAvatar 2] [UserHasRole 2 admin] [Ask 2 x]]");
    expect_log(&p, "{Ada, once} {} {} 0 {}|");
    finish(&p);
}

static void roles_include_those_below(void **state)
{
    assert_true(tr_roles_include("guide admin", "builder"));
    assert_true(tr_roles_include("builder guide", "guide"));
    assert_false(tr_roles_include("moderator", "admin"));
    assert_false(tr_roles_include("admins", "admin"));
    assert_false(tr_roles_include("admin", "guide"));
    play p = {0};
    start(&p, "Wait 0; SetWorld; Wait 0; SetWorld -build builder; SetWorld -capacity 3");
    tr_user *ada = admit(&p, 2, "Ada");
    for (int frame = 0; frame < 3; frame++, step(&p, 1))
        assert_int_equal(tr_user_may_build(p.stage, ada), frame == 1);
    finish(&p);
}

static void teleports_go_to_a_point_an_object_or_the_top_of_a_solid(void **state)
{
    play p = {0};
    start(&p, "SetWorld; CreateGroup -name mark -at {5 1 0}; CreateCube 2 2 2 -name box -at {0 3 9} -solid 1\n"
              "on chat {text} { TeleportUser {*}$text }");
    tr_user *ada = admit(&p, 2, "Ada"), *bo = admit(&p, 3, "Bo");
    tr_stage_chat(p.stage, ada, "all {1 2 3}");
    tr_stage_chat(p.stage, ada, "2 mark");
    step(&p, 1);
    expect_at(&p, ada->avatar, (tr_vec3){5, 1, 0});
    expect_at(&p, bo->avatar, (tr_vec3){1, 2, 3});
    tr_stage_chat(p.stage, ada, "3 box");
    step(&p, 1);
    expect_at(&p, bo->avatar, (tr_vec3){0, 4, 9});
    finish(&p);
}

static void avatars_and_builds_are_not_the_scripts_to_delete(void **state)
{
    play p = {0};
    start(&p,
          "SetWorld; CreateCube 1 1 1 -name leg -parent [CreateGroup -name table]; CreateAvatar -name guide; Wait 0\n"
          "CreateSphere 1 -name hat -parent [UserAvatar 2]\n"
          "Tell all [lmap o [list table leg [UserAvatar 2] hat guide] {catch {DeleteObject $o}}]\n"
          "ClearWorld; Tell all [ObjectExists leg][ObjectExists [UserAvatar 2]]");
    admit(&p, 2, "Ada");
    tr_node_set_owner(p.stage->world, find(&p, "table"), 2, 7);
    step(&p, 1);
    expect_log(&p, "1 1 1 0 0|11|");
    finish(&p);
}

static void give(play *p, tr_user *user, const char *command)
{
    tr_stage_chat(p->stage, user, command);
    step(p, 1);
}

static void a_camera_for_one_user_leaves_the_others_alone(void **state)
{
    play p = {0};
    start(&p, "SetCameraPosition 0 0 5; on chat {text} { catch $text }");
    tr_user *ada = admit(&p, 2, "Ada"), *bo = admit(&p, 3, "Bo");
    tr_node shared = find(&p, "camera");
    give(&p, ada, "FrameObjects @none -user 2");
    assert_int_equal(tr_world_object_count(p.stage->world), 1);
    give(&p, ada, "MoveCamera 1 -user 2; LiftCamera 2 -user 2");
    expect_at(&p, tr_user_camera(p.stage, ada), (tr_vec3){0, 2, 4});
    assert_int_equal(tr_user_camera(p.stage, bo), shared);
    expect_at(&p, shared, (tr_vec3){0, 0, 5});
    give(&p, ada, "UseCamera [CreateCamera -name tower] -user 3");
    assert_int_equal(tr_user_camera(p.stage, bo), find(&p, "tower"));
    give(&p, ada, "LiftCamera 1");
    assert_int_equal(tr_user_camera(p.stage, ada), shared);
    assert_int_equal(tr_user_camera(p.stage, bo), shared);
    tr_stage_dismiss(p.stage, ada);
    assert_int_equal(tr_world_object_count(p.stage->world), 2);
    finish(&p);
}

static void a_walkers_view_is_taken_over_until_they_walk(void **state)
{
    play p = {0};
    open_script(&p, "SetWorld -spawn {0 0 6}; SetCameraPosition 0 9 9; on chat {text} { eval $text }");
    tr_user *ada = admit(&p, 2, "Ada");
    begin(&p);
    assert_true(p.stage->script_directs_camera);
    assert_int_equal(tr_user_camera(p.stage, ada), TR_WORLD);
    give(&p, ada, "LiftCamera 1");
    assert_int_equal(tr_user_camera(p.stage, ada), find(&p, "camera"));
    assert_int_equal(tr_user_camera(p.stage, admit(&p, 3, "Bo")), TR_WORLD);
    tr_user_walked(p.stage, ada);
    assert_int_equal(tr_user_camera(p.stage, ada), TR_WORLD);
    give(&p, ada, "MoveCamera 1 -user 2");
    expect_at(&p, tr_user_camera(p.stage, ada), (tr_vec3){0, 1.6, 5});
    give(&p, ada, "CameraReleaseObject");
    assert_int_equal(tr_user_camera(p.stage, ada), TR_WORLD);
    finish(&p);
}

static void a_caption_for_one_user_replaces_only_theirs(void **state)
{
    play p = {0};
    open_script(&p, "proc left {} { Tell all [lmap c [FindObjects @c] {GetObject $c -text}] }\n"
                    "foreach {text user} {all 0 a 2 b 3 c 2} { Caption $text -user $user -tag c -wait 0 }; left\n"
                    "Caption next -tag c -wait 0; left");
    admit(&p, 2, "Ada");
    admit(&p, 3, "Bo");
    begin(&p);
    expect_log(&p, "all b c|next|");
    finish(&p);
}

static void a_bot_can_look_but_not_touch(void **state)
{
    play host = {0}, bot = {0};
    start(&host, "CreateCube 1 1 1 -name box -at {1 2 3}");
    open_on(&bot, tr_stage_create_watching(host.stage->world),
            "proc expect {a b} { if {![string match $a $b]} { error $b } }\n"
            "expect {1.0 2.0 3.0} [GetObjectPosition box]\n"
            "catch {DeleteObject box} why; expect {DeleteObject: a bot can only*} $why\n"
            "on chat {user name text} { set ::heard $user$name$text }\n"
            "on ask {text} { after 50; expect 9Cyhi/why $::heard/$text; StopMovie }",
            (tr_script_options){.bot = (struct tr_visitor *)&bot});
    begin(&bot);
    tr_stage_hear_chat(bot.stage, 9, "Cy", "hi");
    tr_stage_hear_question(bot.stage, "why", &(tr_texts){0});
    step(&bot, 4);
    assert_true(bot.stage->stopping);
    assert_true(tr_world_time(host.stage->world) == 0);
    finish(&bot);
    finish(&host);
}

static void the_plazas_guide_greets_and_answers_and_its_guest_book_is_kept(void **state)
{
    play p = {0};
    start(&p, "source scenes/plaza.tcl; on command -name page { Tell all [GetObject page -text] }");
    tr_user *ada = admit(&p, 2, "Ada");
    give(&p, ada, "Guide, where is the BELL?");
    assert_non_null(strstr(p.log.items, "to Ada: Guide: Welcome, Ada!"));
    assert_non_null(strstr(p.log.items, "to Ada: Guide: The bell is on the terrace"));
    tr_stage_mouse(p.stage, ada, TR_MOUSE_UP, find(&p, "page"), TR_ZERO, 1);
    step(&p, 1);
    tr_stage_answer(p.stage, ada, p.question, "[hi] {");
    step(&p, 1);
    p.log.count = 0;
    tr_script_save(p.script);
    tr_stage_command(p.stage, ada, "page");
    tr_vec3 stopped_at = tr_node_world_position(p.stage->world, find(&p, "guide"));
    step(&p, 400);
    expect_log(&p, "keep guests=2 \\[hi\\]\\ \\{|Ada: [hi] {\nClick to sign|");
    assert_true(tr_distance(stopped_at, tr_node_world_position(p.stage->world, find(&p, "guide"))) > 1);
    finish(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_there_from_the_start_join_after_startmovie),
        cmocka_unit_test(a_crowd_is_spread_around_the_spawn_but_not_through_a_wall),
        cmocka_unit_test(keys_are_each_users_own_and_are_released_on_leaving),
        cmocka_unit_test(a_flood_from_everyone_is_cut_short),
        cmocka_unit_test(a_flood_from_one_user_leaves_room_for_others),
        cmocka_unit_test(chat_and_commands_stay_text),
        cmocka_unit_test(a_click_on_a_part_reaches_its_parent_in_the_order_written),
        cmocka_unit_test(a_question_ends_with_its_answer_another_question_or_a_departure),
        cmocka_unit_test(nothing_breaks_for_one_who_has_left),
        cmocka_unit_test(roles_include_those_below),
        cmocka_unit_test(teleports_go_to_a_point_an_object_or_the_top_of_a_solid),
        cmocka_unit_test(avatars_and_builds_are_not_the_scripts_to_delete),
        cmocka_unit_test(a_camera_for_one_user_leaves_the_others_alone),
        cmocka_unit_test(a_walkers_view_is_taken_over_until_they_walk),
        cmocka_unit_test(a_caption_for_one_user_replaces_only_theirs),
        cmocka_unit_test(a_bot_can_look_but_not_touch),
        cmocka_unit_test(the_plazas_guide_greets_and_answers_and_its_guest_book_is_kept),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
