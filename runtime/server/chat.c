/* Chat, and the commands that everyone has. */
#include "server/chat.h"

#include "character/avatar.h"
#include "server/accounts/accounts.h"
#include "server/accounts/credentials.h"
#include "server/accounts/nickname.h"
#include "server/accounts/sanctions.h"
#include "server/chat_command.h"
#include "server/places.h"

#include <strings.h>

static bool may_speak(tr_peer *peer)
{
    if (peer->account->muted)
        tr_peer_tell_of_mute(peer);
    return !peer->account->muted;
}

static void change_name(tr_peer *peer, const char *words)
{
    tr_error err;
    char *before = tr_copy_text(peer->account->name);
    if (may_speak(peer) && !tr_peer_rename(peer, words, &err))
        tr_peer_notice(peer, "That will not do: %s.", err.message);
    if (strcmp(before, peer->account->name) != 0) {
        char *text = tr_format("%s is now called %s.", before, peer->account->name);
        tr_host_broadcast(peer->host, &(tr_message){TR_MESSAGE_CHAT, .chat = {.kind = "notice", .text = text}});
        free(text);
    }
    free(before);
}

static void print_sanctions(tr_buffer *text, const tr_peer *peer)
{
    const tr_account *other = tr_host_sanctioned_on_device(peer->host, peer->account);
    if (peer->account->muted)
        tr_buffer_print(text, " (muted)");
    if (other)
        tr_buffer_print(text, " (same browser or machine as %s, who is %s)", other->name,
                        other->banned ? "banned" : "muted");
}

static void list_who(tr_peer *peer, const char *words)
{
    tr_buffer names = {0};
    size_t count = 0;
    TR_EACH_PRESENT (other, peer->host) {
        count++;
        if (names.count >= TR_LONGEST_CHAT)
            continue;
        tr_buffer_print(&names, "%s%s%s", names.count ? ", " : "", other->account->name, other->away ? " (away)" : "");
        if (tr_roles_include(tr_peer_roles(peer), "moderator"))
            print_sanctions(&names, other);
    }
    tr_peer_notice(peer, "%zu here: %s%s", count, names.items, names.count < TR_LONGEST_CHAT ? "" : ", ...");
    free(names.items);
}

static void whisper(tr_peer *peer, const char *words)
{
    const tr_account *account = may_speak(peer) ? tr_peer_find_named(peer, words, &words) : NULL;
    tr_peer *other = account ? tr_host_peer(peer->host, account->id) : NULL;
    if (account && !other)
        tr_peer_notice(peer, "%s is not here.", account->name);
    else if (other && !*words)
        tr_peer_notice(peer, "What shall %s be told? Write /msg NAME TEXT.", account->name);
    if (!other || !*words)
        return;
    const tr_account *from = peer->account;
    tr_message message = {
        TR_MESSAGE_CHAT,
        .chat = {.kind = "private", .user = from->id, .name = from->name, .text = words, .to = account->name}};
    tr_peer_send(other, &message);
    if (other != peer)
        tr_peer_send(peer, &message);
}

static void change_look(tr_peer *peer, const char *words)
{
    tr_account changed = *peer->account;
    double look = changed.look % TR_LOOK_COUNT + 1;
    if (*words && (!tr_parse_decimal(words, &look) || look < 1 || look > TR_LOOK_COUNT)) {
        tr_peer_notice(peer, "The looks are 1 to %d.", TR_LOOK_COUNT);
        return;
    }
    changed.look = (int)look;
    tr_host_save_account(peer->host, &changed);
    tr_peer_notice(peer, "You have look %d of %d.", changed.look, TR_LOOK_COUNT);
}

static void toggle_away(tr_peer *peer, const char *words)
{
    peer->away = !peer->away;
    tr_host_save_account(peer->host, peer->account);
    tr_peer_notice(peer, peer->away ? "You are marked as away." : "Welcome back.");
}

static void go_home(tr_peer *peer, const char *words)
{
    if (tr_node_exists(peer->host->stage->world, peer->user->avatar))
        tr_peer_go_home(peer);
    else
        tr_peer_notice(peer, "Nobody walks in this world.");
}

static void give_link(tr_peer *peer, const char *words)
{
    if (!peer->secret || peer->roles_are_withheld) {
        tr_peer_notice(peer, peer->secret ? "A link would carry your roles, so ask an admin to give them again first."
                                          : "Only a hosted world has links.");
        return;
    }
    char *link = tr_host_user_link(peer->host, peer->account, peer->secret);
    tr_peer_notice(peer, "Whoever joins by this link is you, so keep it to yourself. It works once in a browser: %s",
                   link);
    free(link);
}

static void give_help(tr_peer *peer, const char *words);

static const tr_chat_command COMMANDS[] = {
    {"nick", " NAME", NULL, change_name, "change your name"},
    {"who", "", NULL, list_who, "who is here"},
    {"msg", " NAME TEXT", NULL, whisper, "tell one person"},
    {"look", " [NUMBER]", NULL, change_look, "change how you look"},
    {"away", "", NULL, toggle_away, "mark yourself as away, or back"},
    {"home", "", NULL, go_home, "go back to where you came in"},
    {"link", "", NULL, give_link, "a link to be yourself on another machine"},
    {"help", "", NULL, give_help, "this list"},
    {0},
};

static const tr_chat_command *const TABLES[] = {COMMANDS, TR_MODERATION_COMMANDS};

static bool may_give(const tr_peer *peer, const tr_chat_command *command)
{
    return !command->role || (tr_roles_include(tr_peer_roles(peer), command->role) && !peer->host->options.alone);
}

static void give_help(tr_peer *peer, const char *words)
{
    for (size_t i = 0; i < TR_COUNT(TABLES); i++)
        for (const tr_chat_command *command = TABLES[i]; command->name; command++)
            if (may_give(peer, command))
                tr_peer_notice(peer, "/%s%s: %s", command->name, command->usage, command->help);
}

static const tr_chat_command *command_named(const char *name, size_t length)
{
    for (size_t i = 0; i < TR_COUNT(TABLES); i++)
        for (const tr_chat_command *command = TABLES[i]; command->name; command++)
            if (strlen(command->name) == length && strncasecmp(name, command->name, length) == 0)
                return command;
    return NULL;
}

/* A window takes these for itself while its user builds. */
static bool is_for_building(const char *name, size_t length)
{
    return length == 5 && (strncmp(name, "color", length) == 0 || strncmp(name, "scale", length) == 0);
}

/* A script may add to /help, or have a /kick of its own, but never reads what is private. */
static void run_command(tr_peer *peer, const char *line)
{
    size_t length = strcspn(line, " ");
    const tr_chat_command *command = command_named(line, length);
    bool script_hears = !(command && command->run == whisper) && !peer->account->muted &&
                        tr_stage_command(peer->host->stage, peer->user, line);
    /* Reasons and roles are words that others read. */
    if (command && command->role && peer->account->muted)
        tr_peer_tell_of_mute(peer);
    else if (command && may_give(peer, command))
        command->run(peer, line + length + strspn(line + length, " "));
    else if (command && !script_hears)
        tr_peer_notice(peer, "/%s needs the role %s, in a hosted world.", command->name, command->role);
    else if (!script_hears && may_speak(peer))
        tr_peer_notice(peer,
                       is_for_building(line, length) ? "/%.*s works only while you build; press B first."
                                                     : "There is no command /%.*s; /help lists them.",
                       (int)length, line);
}

/* Someone far behind misses chat, or others could have them cut off by talking. */
static void say_to_all(tr_host *host, const tr_account *from, const char *line)
{
    enum { MOST_BACKLOG_FOR_CHAT = 2 << 20 };
    tr_buffer message = tr_message_write(
        &(tr_message){TR_MESSAGE_CHAT, .chat = {.kind = "say", .user = from->id, .name = from->name, .text = line}});
    TR_EACH_PRESENT (peer, host)
        if (peer->link.backlog && peer->link.backlog(peer->link.context) < MOST_BACKLOG_FOR_CHAT)
            tr_peer_post(peer, &message, TR_CONTROL_MESSAGE);
    free(message.items);
}

void tr_peer_say(tr_peer *peer, const char *text)
{
    tr_host *host = peer->host;
    char *line = tr_line_tidy(text);
    if (strlen(line) > TR_LONGEST_CHAT) {
        tr_peer_notice(peer, "A line can have at most %d bytes.", TR_LONGEST_CHAT);
    } else if (!tr_host_allows_line(host, peer->account->id)) {
        tr_peer_notice(peer, "That was not sent: you are writing too fast.");
    } else if (line[0] == '/') {
        run_command(peer, line + 1);
    } else if (*line && may_speak(peer)) {
        host->totals.lines++;
        say_to_all(host, peer->account, line);
        tr_stage_chat(host->stage, peer->user, line);
    }
    free(line);
}
