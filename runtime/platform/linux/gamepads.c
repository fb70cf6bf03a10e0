#include "platform/linux/gamepads.h"

#include <SDL2/SDL.h>
#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

/* In seconds: how often to look for a first joystick. */
static const double SEARCH_PERIOD = 1;

/* In milliseconds, with a gamepad and with none. */
enum { POLLING_GAP = 8, IDLE_POLLING_GAP = 100 };

/* A trigger is let go lower down than it is pressed, so that one held halfway does not chatter. */
enum { TRIGGER_PRESSED = SDL_JOYSTICK_AXIS_MAX / 2, TRIGGER_RELEASED = SDL_JOYSTICK_AXIS_MAX / 4 };

enum { LEFT_TRIGGER = 6, RIGHT_TRIGGER, MOST_WAITING_STATES = 256 };

/* In the order of tr_key_of_pad_button. To SDL the triggers are axes. */
static const SDL_GameControllerButton BUTTONS[TR_PAD_BUTTONS] = {SDL_CONTROLLER_BUTTON_A,
                                                                 SDL_CONTROLLER_BUTTON_B,
                                                                 SDL_CONTROLLER_BUTTON_X,
                                                                 SDL_CONTROLLER_BUTTON_Y,
                                                                 SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
                                                                 SDL_CONTROLLER_BUTTON_RIGHTSHOULDER,
                                                                 SDL_CONTROLLER_BUTTON_INVALID,
                                                                 SDL_CONTROLLER_BUTTON_INVALID,
                                                                 SDL_CONTROLLER_BUTTON_BACK,
                                                                 SDL_CONTROLLER_BUTTON_START,
                                                                 SDL_CONTROLLER_BUTTON_LEFTSTICK,
                                                                 SDL_CONTROLLER_BUTTON_RIGHTSTICK,
                                                                 SDL_CONTROLLER_BUTTON_DPAD_UP,
                                                                 SDL_CONTROLLER_BUTTON_DPAD_DOWN,
                                                                 SDL_CONTROLLER_BUTTON_DPAD_LEFT,
                                                                 SDL_CONTROLLER_BUTTON_DPAD_RIGHT};

/* The functions that Troupe calls, without their `SDL_` prefix. */
#define SDL_FUNCTIONS(X)         \
    X(Delay)                     \
    X(GameControllerClose)       \
    X(GameControllerGetAttached) \
    X(GameControllerGetAxis)     \
    X(GameControllerGetButton)   \
    X(GameControllerOpen)        \
    X(GetError)                  \
    X(InitSubSystem)             \
    X(PollEvent)                 \
    X(QuitSubSystem)             \
    X(SetHint)
#define AS_POINTER(name) __typeof__(SDL_##name) *(name);

/* The reading thread's own. */
typedef struct {
    SDL_FUNCTIONS(AS_POINTER)
    TR_ARRAY(SDL_GameController *) pads;
    tr_gamepad state;
} reader;

struct tr_gamepads {
    double search_due;
    bool has_thread;
    pthread_t thread;
    atomic_bool is_closing;
    pthread_mutex_t lock; /* of `states` */
    TR_ARRAY(tr_gamepad) states;
};

static void *look_up(void *library, const char *name, bool *is_missing)
{
    void *function = library ? dlsym(library, name) : NULL;
    *is_missing |= !function;
    return function;
}

/* NULL, or why it could not. The library is never closed, since those that it loads leave threads behind. */
static const char *start_sdl(reader *sdl)
{
    void *library = dlopen("libSDL2-2.0.so.0", RTLD_LAZY);
    bool is_missing = false;
#define LOOK_UP(name) sdl->name = (__typeof__(sdl->name))look_up(library, "SDL_" #name, &is_missing);
    SDL_FUNCTIONS(LOOK_UP)
    if (is_missing)
        return "install SDL 2 (libsdl2-2.0-0)";
    sdl->SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl->SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1"); /* the window is not SDL's */
    sdl->SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0"); /* buttons go by position, as in a browser */
    return sdl->InitSubSystem(SDL_INIT_GAMECONTROLLER) < 0 ? sdl->GetError() : NULL;
}

static void follow_plugging(reader *sdl)
{
    for (SDL_Event event; sdl->PollEvent(&event);) {
        SDL_GameController *pad =
            event.type == SDL_CONTROLLERDEVICEADDED ? sdl->GameControllerOpen(event.cdevice.which) : NULL;
        if (pad)
            TR_PUSH(sdl->pads, pad);
    }
    for (size_t i = sdl->pads.count; i-- > 0;)
        if (!sdl->GameControllerGetAttached(sdl->pads.items[i])) {
            sdl->GameControllerClose(sdl->pads.items[i]);
            sdl->pads.items[i] = sdl->pads.items[--sdl->pads.count];
        }
}

static bool is_down(const reader *sdl, SDL_GameController *pad, int button)
{
    if (button != LEFT_TRIGGER && button != RIGHT_TRIGGER)
        return sdl->GameControllerGetButton(pad, BUTTONS[button]);
    int travel = sdl->GameControllerGetAxis(pad, button == LEFT_TRIGGER ? SDL_CONTROLLER_AXIS_TRIGGERLEFT
                                                                        : SDL_CONTROLLER_AXIS_TRIGGERRIGHT);
    return travel > (sdl->state.buttons >> button & 1 ? TRIGGER_RELEASED : TRIGGER_PRESSED);
}

static tr_stick read_stick(const reader *sdl, SDL_GameController *pad, SDL_GameControllerAxis x,
                           SDL_GameControllerAxis y)
{
    return (tr_stick){sdl->GameControllerGetAxis(pad, x) / (double)SDL_JOYSTICK_AXIS_MAX,
                      -sdl->GameControllerGetAxis(pad, y) / (double)SDL_JOYSTICK_AXIS_MAX};
}

static tr_gamepad read_pads(const reader *sdl)
{
    tr_gamepad all = {0};
    TR_EACH (pad, sdl->pads) {
        tr_gamepad one = {0,
                          {read_stick(sdl, *pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_AXIS_LEFTY),
                           read_stick(sdl, *pad, SDL_CONTROLLER_AXIS_RIGHTX, SDL_CONTROLLER_AXIS_RIGHTY)}};
        for (int button = 0; button < TR_PAD_BUTTONS; button++)
            one.buttons |= (unsigned)is_down(sdl, *pad, button) << button;
        all = tr_gamepads_merged(all, one);
    }
    return all;
}

static bool are_same(const tr_gamepad *a, const tr_gamepad *b)
{
    return a->buttons == b->buttons && tr_sticks_equal(a->sticks[TR_LEFT_STICK], b->sticks[TR_LEFT_STICK]) &&
           tr_sticks_equal(a->sticks[TR_RIGHT_STICK], b->sticks[TR_RIGHT_STICK]);
}

/* When too many wait, the newest is replaced, so the last one given is always the truth. */
static void queue(tr_gamepads *gamepads, tr_gamepad state)
{
    pthread_mutex_lock(&gamepads->lock);
    gamepads->states.count -= gamepads->states.count == MOST_WAITING_STATES;
    TR_PUSH(gamepads->states, state);
    pthread_mutex_unlock(&gamepads->lock);
}

static void *read_until_closed(void *context)
{
    tr_gamepads *gamepads = context;
    reader sdl = {0};
    const char *failure = start_sdl(&sdl);
    if (failure) {
        fprintf(stderr, "troupe: gamepads will not work: %s\n", failure);
        return NULL;
    }
    while (!gamepads->is_closing) {
        follow_plugging(&sdl);
        tr_gamepad state = read_pads(&sdl);
        if (!are_same(&state, &sdl.state))
            queue(gamepads, sdl.state = state);
        sdl.Delay(sdl.pads.count ? POLLING_GAP : IDLE_POLLING_GAP);
    }
    TR_EACH (pad, sdl.pads)
        sdl.GameControllerClose(*pad);
    free(sdl.pads.items);
    sdl.QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    return NULL;
}

/* SDL's own variable names devices that are elsewhere. */
static bool has_joystick(void)
{
    static const char *const patterns[] = {"/dev/input/js*", "/dev/input/by-path/*-joystick"};
    bool is_found = getenv("SDL_JOYSTICK_DEVICE");
    for (size_t i = 0; i < TR_COUNT(patterns) && !is_found; i++) {
        glob_t found = {0};
        is_found = glob(patterns[i], GLOB_NOSORT, NULL, &found) == 0;
        globfree(&found);
    }
    return is_found;
}

tr_gamepads *tr_gamepads_create(void)
{
    tr_gamepads *gamepads = TR_NEW(tr_gamepads);
    pthread_mutex_init(&gamepads->lock, NULL);
    return gamepads;
}

void tr_gamepads_destroy(tr_gamepads *gamepads)
{
    gamepads->is_closing = true;
    if (gamepads->has_thread)
        pthread_join(gamepads->thread, NULL);
    pthread_mutex_destroy(&gamepads->lock);
    free(gamepads->states.items);
    free(gamepads);
}

bool tr_gamepads_next(tr_gamepads *gamepads, double now, tr_gamepad *state)
{
    if (!gamepads->has_thread && now >= gamepads->search_due) {
        gamepads->search_due = now + SEARCH_PERIOD;
        gamepads->has_thread =
            has_joystick() && pthread_create(&gamepads->thread, NULL, read_until_closed, gamepads) == 0;
    }
    pthread_mutex_lock(&gamepads->lock);
    bool has_state = gamepads->states.count > 0;
    if (has_state) {
        *state = gamepads->states.items[0];
        memmove(gamepads->states.items, gamepads->states.items + 1, --gamepads->states.count * sizeof *state);
    }
    pthread_mutex_unlock(&gamepads->lock);
    return has_state;
}
