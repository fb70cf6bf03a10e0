/* The table of text messages: their exact bytes, careless input, and the manual. */
#include "unit.h"

#include "base/file.h"
#include "net/protocol/messages.h"

/* With ' for ". The order of the fields is part of what is tested. */
static const char *const EXAMPLES[] = {
    "{'type':'hello','version':1,'token':'t','admin':'a','secret':'s','name':'Ann','device':'d','resume':false}",
    "{'type':'hello','version':1,'state':false,'resume':true}",
    "{'type':'redeem','admin':'a','secret':'s'}",
    "{'type':'say','text':'Hello'}",
    "{'type':'answer','question':3,'text':''}",
    "{'type':'key','key':'space','down':false}",
    "{'type':'stick','side':'left','x':0.5,'y':-0.25}",
    "{'type':'aim','own':true,'offset':[0,0.5,4],'direction':[0,0,-1]}",
    ("{'type':'input','keys':['space','r'],'labels':['Fire',''],'any':false,'sticks':['left'],'aim':true,"
     "'view':'first','mouselook':true}"),
    "{'type':'mouse','event':'enter','object':7,'point':[1,0.5,-2],'button':0}",
    "{'type':'control','object':7,'kind':4096,'key':'length','value':'0.3','serial':1}",
    "{'type':'grab','drag':1,'object':7,'point':[1,0.5,-2],'from':[1,0,-2]}",
    "{'type':'drag','point':[1,2,3],'level':[4,5,6]}",
    "{'type':'drop'}",
    "{'type':'move','object':7,'point':[1,2,3],'x':-4,'y':0.5}",
    "{'type':'wheel','amount':-1.5}",
    "{'type':'away','away':true}",
    "{'type':'build','what':'upload','at':[0,1,2],'id':'a-1','file':'cat.glb','size':99}",
    ("{'type':'change','build':4,'at':[0,1,2],'yaw':0,'scale':[1,2,3],'color':'#ff000080','text':'','target':[4,5,6],"
     "'url':'https://example.org/','tag':'x','id':'a-2'}"),
    "{'type':'delete','build':4,'id':'a-3'}",
    "{'type':'undo','id':'a-4'}",
    "{'type':'redo','id':'a-5'}",
    "{'type':'claim','at':[0,0,0],'id':'a-6'}",
    "{'type':'unclaim','at':[0,0,0],'id':'a-7'}",
    "{'type':'wear','id':'a-8'}",
    "{'type':'dig','tool':'raise','at':[1,2,3],'radius':4,'height':1,'id':'a-9'}",
    "{'type':'welcome','version':1,'user':2,'name':'Ann','secret':'s','remembered':'r','token':'t'}",
    "{'type':'credentials','secret':'s','remembered':'r','token':'t'}",
    "{'type':'redeemed','secret':'s','admin':'a'}",
    "{'type':'refused','reason':'full','retry':false}",
    ("{'type':'world','title':'T','size':[640,480],'walks':true,'speed':4.5,'fly':false,'spawn':[0,1,0],'build':true,"
     "'dig':true,'reads':['keys','chat'],'fault':'oops','camera':9,'down':'7 @door','up':'any','hover':'world',"
     "'drag':'8'}"),
    ("{'type':'world','title':'T','size':[1,1],'walks':false,'speed':0,'fly':false,'spawn':[0,0,0],'build':false,"
     "'reads':[],'camera':'own'}"),
    ("{'type':'held','drag':1,'granted':true,'steered':false,'over':false,'object':7,'at':[1,2,3],'forward':[0,0,1],"
     "'up':[0,1,0]}"),
    "{'type':'resumed'}",
    "{'type':'people','here':[{'user':2,'name':'Ann','roles':'','away':false,'avatar':0}]}",
    "{'type':'people','here':[],'left':[2,3]}",
    "{'type':'chat','kind':'private','user':2,'name':'Ann','text':'Hi','to':'Bob'}",
    "{'type':'chat','kind':'notice','text':'Hi'}",
    "{'type':'ask','question':3,'text':'Why?'}",
    "{'type':'ask','question':3,'text':'Go? (Yes / No)','prompt':'Go?','choices':['Yes','No']}",
    "{'type':'ask','question':3}",
    "{'type':'settled','serial':1}",
    "{'type':'link','url':'https://example.org/'}",
    "{'type':'done','id':'a-4','build':4,'text':'Undone'}",
    "{'type':'done','id':'a-6'}",
    "{'type':'failed','id':'','reason':'no'}",
};

typedef struct {
    char *text;
    tr_json json;
    tr_message message;
    bool has_type;
} parsed;

static parsed parse(const char *example)
{
    parsed result = {tr_copy_text(example)};
    for (char *quote; (quote = strchr(result.text, '\''));)
        *quote = '"';
    assert_true(tr_json_parse(result.text, strlen(result.text), &result.json));
    result.has_type = tr_message_read(&result.json, &result.message);
    return result;
}

static void free_parsed(parsed *p)
{
    tr_message_free(&p->message);
    tr_json_free(&p->json);
    free(p->text);
}

static void every_message_is_written_as_it_was_read(void **state)
{
    bool has_example[TR_MESSAGE_TYPES] = {0};
    for (size_t i = 0; i < TR_COUNT(EXAMPLES); i++) {
        parsed p = parse(EXAMPLES[i]);
        tr_buffer written = tr_message_write(&p.message);
        assert_string_equal(written.items, p.text);
        has_example[p.message.type] = true;
        free(written.items);
        free_parsed(&p);
    }
    for (int type = TR_MESSAGE_UNKNOWN + 1; type < TR_MESSAGE_TYPES; type++)
        if (!has_example[type])
            fail_msg("row %d of the table has no example", type);
}

static void a_field_of_the_wrong_type_is_told_from_a_missing_one(void **state)
{
    parsed p = parse("{'type':'build','id':5,'build':1.5,'at':[1,2],'yaw':'north','text':7,'color':'#12','new':1}");
    const tr_request_message *request = &p.message.request;
    assert_null(request->id);
    assert_int_equal(request->build, 0);
    assert_true(request->at.mistyped);
    assert_true(request->yaw.mistyped);
    assert_true(request->text.mistyped);
    assert_true(request->color.mistyped);
    assert_false(request->scale.given);
    assert_false(request->scale.mistyped);
    free_parsed(&p);
}

static void an_unknown_type_is_told_from_none(void **state)
{
    parsed unknown = parse("{'type':'from-the-future'}"), none = parse("{'type':3}");
    assert_true(unknown.has_type);
    assert_int_equal(unknown.message.type, TR_MESSAGE_UNKNOWN);
    assert_false(tr_message_is_request(unknown.message.type));
    assert_false(none.has_type);
    free_parsed(&unknown);
    free_parsed(&none);
}

/* The table as the manual would quote it. */
#define QUOTED(kind, name) "`" #name "`"
#define ROW(TYPE, name, fields) {"`" #name "`", "" fields},
#define REQUEST_ROW(TYPE, name) {"`" #name "`", TR_REQUEST_FIELDS(QUOTED), true},
static const struct {
    const char *name, *fields;
    bool is_request;
} TABLE[] = {TR_MESSAGES(ROW, QUOTED) TR_REQUESTS(REQUEST_ROW)};

/* Every word that is between backquotes in `text` must be so in `other`. */
static void expect_words_in(const char *text, const char *other, const char *complaint, const char *subject)
{
    for (const char *word = strchr(text, '`'), *end; word; word = strchr(end + 1, '`')) {
        end = strchr(word + 1, '`');
        char *quoted = tr_copy(word, (size_t)(end + 1 - word));
        if (!strstr(other, quoted))
            fail_msg("%s %s, in %s", complaint, quoted, subject);
        free(quoted);
    }
}

static void check_row(const char *types, const char *fields, tr_buffer *request_fields)
{
    for (size_t i = 0; i < TR_COUNT(TABLE); i++) {
        if (!strstr(types, TABLE[i].name))
            continue;
        expect_words_in(fields, TABLE[i].fields, "the table lacks", types);
        if (TABLE[i].is_request)
            tr_buffer_print(request_fields, "%s", fields);
        else
            expect_words_in(TABLE[i].fields, fields, "the manual lacks", types);
    }
}

static void the_manual_and_the_table_have_the_same_messages_and_fields(void **state)
{
    tr_buffer manual = {0}, known = {0}, described = {0}, request_fields = {0};
    assert_true(tr_read_file("docs/protocol.md", 1 << 20, &manual, &(tr_error){0}));
    for (size_t i = 0; i < TR_COUNT(TABLE); i++)
        tr_buffer_print(&known, "%s", TABLE[i].name);
    assert_non_null(strstr(manual.items, "**Requests** carry an `id`"));
    tr_buffer_print(&request_fields, "`id`");
    for (char *rest = strstr(manual.items, "## To the host"), *line; (line = strsep(&rest, "\n"));) {
        if (!tr_starts_with(line, "| `") || tr_starts_with(line, "| `type`"))
            continue;
        line++;
        const char *types = strsep(&line, "|"), *fields = strsep(&line, "|");
        check_row(types, fields, &request_fields);
        if (strstr(types, "`people`"))
            expect_words_in(TR_PERSON_FIELDS(QUOTED), line, "the manual lacks", types);
        tr_buffer_print(&described, "%s", types);
    }
    expect_words_in(known.items, described.items, "the manual lacks", "its messages");
    expect_words_in(described.items, known.items, "the table lacks", "its messages");
    expect_words_in(TR_REQUEST_FIELDS(QUOTED), request_fields.items, "the manual lacks", "its requests");
    free(manual.items);
    free(known.items);
    free(described.items);
    free(request_fields.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_is_written_as_it_was_read),
        cmocka_unit_test(a_field_of_the_wrong_type_is_told_from_a_missing_one),
        cmocka_unit_test(an_unknown_type_is_told_from_none),
        cmocka_unit_test(the_manual_and_the_table_have_the_same_messages_and_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
