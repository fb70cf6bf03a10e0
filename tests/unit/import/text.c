/* Decoding text files, and reading chosen members of a JSON document. */
#include "fixture.h"

#include "base/encoding.h"
#include "base/json.h"

static void assert_decodes(tr_bytes file, const char *wanted)
{
    tr_buffer text = {0};
    assert_true(tr_decode_text(file.data, file.size, &text));
    assert_string_equal(text.items, wanted);
    assert_int_equal(text.count, strlen(wanted));
    free(text.items);
}

static void each_documented_encoding_gives_the_same_text(void **state)
{
    assert_decodes(BYTES("é€\n"), "é€\n");
    assert_decodes(BYTES("\xef\xbb\xbfé€\r\n"), "é€\n");
    assert_decodes(BYTES("\xe9\x80\r"), "é€\n");
    assert_decodes(BYTES("\xff\xfe\xe9\0\xac\x20\r\0\n\0"), "é€\n");
    assert_decodes(BYTES("\xfe\xff\0\xe9\x20\xac\0\n"), "é€\n");
    assert_decodes(BYTES("\xff\xfe\x3d\xd8\0\xde"), "😀");
    assert_decodes(BYTES("\x80\x80\x80"), "€€€");
    assert_decodes(BYTES(""), "");
    assert_decodes(BYTES("\xff\xfe"), "");
}

static void padding_is_dropped_in_any_encoding(void **state)
{
    assert_decodes(BYTES("é\x1a\0\0"), "é");
    assert_decodes(BYTES("\xe9\x1a\0\0"), "é");
    assert_decodes(BYTES("\xff\xfe\xe9\0\x1a\0"), "é");
    assert_decodes(BYTES("\xff\xfe\xe9\0\x1a"), "é");
}

static void utf16_without_a_mark_is_refused_with_advice(void **state)
{
    assert_refused("a.obj", BYTES("v\0 \0001\0\n\0"), "if it is UTF-16, save it with a byte-order mark");
    assert_refused("a.wrl", BYTES("\0#\0V\0R\0M\0L"), "if it is UTF-16, save it with a byte-order mark");
}

static char *nested_in_arrays(int depth)
{
    tr_buffer text = {0};
    tr_buffer_print(&text, "{\"deep\":");
    for (int i = 0; i < 2 * depth; i++)
        tr_buffer_append(&text, i < depth ? "[" : "]", 1);
    tr_buffer_print(&text, ",\"unwanted\":{\"a\":[1,\"b\"]},\"name\":\"caf\\u00e9\"}");
    return text.items;
}

static void a_document_keeps_only_the_members_asked_for(void **state)
{
    char *text = nested_in_arrays(1500);
    tr_json document = tr_json_parse_members(text, strlen(text), (const char *[]){"deep", "name", NULL}), message;
    assert_non_null(tr_json_member(&document, "deep", TR_JSON_ARRAY));
    assert_null(tr_json_member(&document, "unwanted", TR_JSON_OBJECT));
    assert_string_equal(tr_json_text(&document, "name"), "café");
    assert_memory_equal(text + tr_json_member(&document, "name", TR_JSON_TEXT)->key_offset, "name\":", 6);
    assert_false(tr_json_parse(text, strlen(text), &message)); /* too deep for a message */
    tr_json_free(&message);
    tr_json_free(&document);
    free(text);
}

static void a_broken_or_bottomless_document_is_empty(void **state)
{
    char *texts[] = {tr_copy_text("{\"name\":\"a\",\"deep\":[1,"), tr_copy_text("[]"), nested_in_arrays(1000000)};
    for (size_t i = 0; i < TR_COUNT(texts); i++) {
        tr_json document = tr_json_parse_members(texts[i], strlen(texts[i]), (const char *[]){"name", NULL});
        assert_int_equal(document.members.count, 0);
        free(texts[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_documented_encoding_gives_the_same_text),
        cmocka_unit_test(padding_is_dropped_in_any_encoding),
        cmocka_unit_test(utf16_without_a_mark_is_refused_with_advice),
        cmocka_unit_test(a_document_keeps_only_the_members_asked_for),
        cmocka_unit_test(a_broken_or_bottomless_document_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
