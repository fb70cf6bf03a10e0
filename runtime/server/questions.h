/* The script's questions to a visitor, and what is taken as their answer. */
#pragma once

#include "server/state.h"

/* Sends their open question, or withdraws the last one. */
void tr_peer_send_question(tr_peer *peer);

/* What the script is to get for that answer. If that is nothing, it tells the visitor why. The caller frees it. */
char *tr_peer_accept_answer(tr_peer *peer, const char *text);
