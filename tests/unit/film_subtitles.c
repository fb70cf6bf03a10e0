#include "unit.h"

#include "app/film/subtitles.h"

#include <math.h>

#define JOINER "\u2060"

static void assert_writes(const tr_subtitles *subtitles, tr_subtitle_format format, double length, const char *wanted)
{
    tr_buffer file = {0};
    tr_subtitles_write(subtitles, format, length, &file);
    assert_string_equal(file.count ? file.items : "", wanted);
    free(file.items);
}

static void captions_are_cut_by_the_next_and_by_the_end(void **state)
{
    tr_subtitles subtitles = {0};
    tr_subtitles_add(&subtitles, "never seen", 0, 9);
    tr_subtitles_add(&subtitles, "one", 0, 4);
    tr_subtitles_add(&subtitles, "365¼ 日", 2.5, 59.9996);
    tr_subtitles_add(&subtitles, "three", 3661.25, INFINITY);
    tr_subtitles_add(&subtitles, "too late", 4000, 4001);
    assert_writes(&subtitles, TR_SUBRIP, 3700,
                  "1\n00:00:00,000 --> 00:00:02,500\none\n\n"
                  "2\n00:00:02,500 --> 00:01:00,000\n365¼ 日\n\n"
                  "3\n01:01:01,250 --> 01:01:40,000\nthree\n\n");
    assert_writes(&subtitles, TR_WEBVTT, 1, "WEBVTT\n\n1\n00:00:00.000 --> 00:00:01.000\none\n\n");
    tr_subtitles_free(&subtitles);
}

static void a_blank_caption_only_clears(void **state)
{
    tr_subtitles subtitles = {0};
    tr_subtitles_add(&subtitles, "one", 1, 9);
    tr_subtitles_add(&subtitles, " \n", 2, 9);
    assert_writes(&subtitles, TR_SUBRIP, 9, "1\n00:00:01,000 --> 00:00:02,000\none\n\n");
    assert_writes(&subtitles, TR_WEBVTT, 1, "");
    tr_subtitles_free(&subtitles);
}

static void text_stays_text(void **state)
{
    tr_subtitles subtitles = {0};
    tr_subtitles_add(&subtitles, "\na --> b\r\n \t\n\n<b>1 < 2\t{\\an8} R&D &lt;\n", 0, 1);
    assert_writes(&subtitles, TR_SUBRIP, 1,
                  "1\n00:00:00,000 --> 00:00:01,000\na --" JOINER "> b\n<" JOINER "b>1 < 2 ｛\\" JOINER
                  "an8｝ R&D &" JOINER "lt;\n\n");
    assert_writes(
        &subtitles, TR_WEBVTT, 1,
        "WEBVTT\n\n1\n00:00:00.000 --> 00:00:01.000\na --&gt; b\n&lt;b&gt;1 &lt; 2 {\\an8} R&amp;D &amp;lt;\n\n");
    tr_subtitles_free(&subtitles);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captions_are_cut_by_the_next_and_by_the_end),
        cmocka_unit_test(a_blank_caption_only_clears),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
