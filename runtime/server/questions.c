/* A client that knows nothing of choices shows only a question's text, and sends whatever its user types. */
#include "server/questions.h"

#include "scene/components/control.h"
#include "server/accounts/nickname.h"
#include "server/accounts/sanctions.h"
#include "server/accounts/unicode.h"
#include "stage/input_event.h"

/* Those of the open question; none if it takes any answer. The caller frees them. */
static tr_texts choices_for(const tr_peer *peer)
{
    const tr_question *question = peer->question_text ? peer->user->question : NULL;
    tr_text lines = tr_input_event_text(question && question->id == peer->question ? question->choices : NULL);
    tr_texts choices = {0};
    for (tr_text choice = {0}; tr_choices_next(lines, &choice);)
        TR_PUSH(choices, tr_copy(choice.bytes, choice.size));
    return choices;
}

void tr_peer_send_question(tr_peer *peer)
{
    tr_texts choices = choices_for(peer);
    tr_message message = {TR_MESSAGE_ASK, .ask = {.question = peer->question, .text = peer->question_text}};
    tr_buffer spelt_out = {0};
    if (choices.count) {
        tr_buffer_print(&spelt_out, "%s (", peer->question_text);
        TR_EACH (choice, choices) {
            TR_PUSH(message.ask.choices.list, *choice);
            if (spelt_out.count < 2 * (size_t)TR_LONGEST_CHAT)
                tr_buffer_print(&spelt_out, "%s%s", choice == choices.items ? "" : " / ", *choice);
        }
        tr_buffer_print(&spelt_out, ")");
        message.ask.choices.given = true;
        message.ask.prompt = peer->question_text;
        message.ask.text = spelt_out.items;
    }
    tr_buffer json = tr_message_write(&message);
    tr_peer_post(peer, &json, TR_ASKED_MESSAGE);
    free(json.items);
    free(spelt_out.items);
    tr_message_free(&message);
    tr_texts_free(&choices);
}

/* For caseless matching. The caller frees it. */
static char *folded(const char *text)
{
    char *line = tr_line_tidy(text), *caseless = tr_fold_case(line);
    free(line);
    return caseless;
}

/* The one that the text is, or else the only one that it differs from in case and outer spaces alone; or NULL. */
static const char *choice_meant(const tr_texts *choices, const char *text)
{
    TR_EACH (choice, *choices)
        if (strcmp(*choice, text) == 0)
            return *choice;
    char *wanted = folded(text);
    const char *found = NULL;
    size_t count = 0;
    TR_EACH (choice, *choices) {
        char *each = tr_is_utf8(*choice, strlen(*choice)) ? folded(*choice) : NULL;
        if (each && strcmp(each, wanted) == 0) {
            found = *choice;
            count++;
        }
        free(each);
    }
    free(wanted);
    return count == 1 ? found : NULL;
}

char *tr_peer_accept_answer(tr_peer *peer, const char *text)
{
    tr_texts choices = choices_for(peer);
    if (!choices.count) {
        /* The script might show the answer, so a muted user can only pass. */
        if (peer->account->muted && *text)
            tr_peer_tell_of_mute(peer);
        return tr_line_tidy(peer->account->muted ? "" : text);
    }
    const char *choice = choice_meant(&choices, text);
    if (!choice && *text)
        tr_peer_notice(peer, "That is not one of the choices.");
    char *answer = tr_copy_text(choice ? choice : "");
    tr_texts_free(&choices);
    return answer;
}
