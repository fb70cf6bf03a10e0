/* A script gets its files through whatever loader it is given: here, one that makes pictures in memory. */
#include "../script_fixture.h"

typedef struct {
    char *location;
    int waits_left;
} memory_load;

static int open_loads;

/* The context is how often each load must be asked before it has ended. */
static void *start_load(const void *context, const tr_loader_request *request)
{
    memory_load *load = TR_NEW(memory_load);
    *load = (memory_load){tr_copy_text(request->location), *(const int *)context};
    open_loads++;
    return load;
}

static bool wait_for_load(void *load, double seconds)
{
    return ((memory_load *)load)->waits_left-- <= 0;
}

static tr_download_progress progress_of(void *load)
{
    return (tr_download_progress){0};
}

static void free_load(void *load)
{
    free(((memory_load *)load)->location);
    free(load);
    open_loads--;
}

static tr_model *finish_load(void *load, tr_used_files *used, tr_error *err)
{
    tr_model *model = NULL;
    if (strcmp(((memory_load *)load)->location, "memory.png") == 0) {
        model = tr_model_create();
        TR_PUSH(model->images, tr_image_create(3, 2));
    } else {
        tr_error_set(err, TR_FILE, "not in memory");
    }
    free_load(load);
    return model;
}

static void start_with_loader(play *p, const int *waits, const char *text)
{
    tr_loader loader = {waits, start_load, wait_for_load, progress_of, finish_load, free_load};
    open_on(p, tr_stage_create(""), text, (tr_script_options){.loader = loader, .is_live = true});
    begin(p);
}

static void its_pictures_and_its_errors_reach_the_script(void **state)
{
    static const int waits = 3;
    play p = {0};
    start_with_loader(&p, &waits,
                      "Tell all [::troupe::ImageSize memory.png]\n"
                      "catch {LoadModel other.obj} why; Tell all $why");
    expect_log(&p, "3.0 2.0|LoadModel: not in memory|");
    finish(&p);
    assert_int_equal(open_loads, 0);
}

static void a_slow_load_pauses_only_its_run(void **state)
{
    static const int waits = 3;
    play p = {0};
    start_with_loader(&p, &waits, "Spawn { CreateImage memory.png; Tell all loaded }; Tell all meanwhile");
    step(&p, waits - 1);
    expect_log(&p, "meanwhile|");
    step(&p, 1);
    expect_log(&p, "loaded|");
    finish(&p);
}

static void closing_the_script_cancels_a_load(void **state)
{
    static const int waits = 1000;
    play p = {0};
    start_with_loader(&p, &waits, "Spawn { CreateImage memory.png }");
    assert_int_equal(open_loads, 1);
    finish(&p);
    assert_int_equal(open_loads, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_pictures_and_its_errors_reach_the_script),
        cmocka_unit_test(a_slow_load_pauses_only_its_run),
        cmocka_unit_test(closing_the_script_cancels_a_load),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
