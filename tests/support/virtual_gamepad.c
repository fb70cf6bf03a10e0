/* Runs a script in a window, as `troupe run` does, with one of SDL's virtual gamepads, which only the process that
 * reads it can make.
 *   usage: virtual_gamepad SCRIPT RECORDING
 * Each line of standard input is `plug`, `unplug`, `button N 0|1` or `axis N VALUE`, in SDL's numbers. */
#include "app/loops.h"

#include <SDL2/SDL.h>
#include <dlfcn.h>
#include <pthread.h>

#define SDL(name) ((__typeof__(&SDL_##name))dlsym(library, "SDL_" #name))

static void *work_gamepad(void *library)
{
    SDL_Joystick *joystick = NULL;
    int device = -1;
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        while (!SDL(WasInit)(SDL_INIT_GAMECONTROLLER))
            SDL(Delay)(10);
        char *rest = line + strcspn(line, " \n");
        int number = (int)strtol(rest, &rest, 10), value = (int)strtol(rest, NULL, 10);
        if (tr_starts_with(line, "plug")) {
            device = SDL(JoystickAttachVirtual)(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1, 0);
            joystick = SDL(JoystickOpen)(device);
        } else if (tr_starts_with(line, "unplug")) {
            SDL(JoystickDetachVirtual)(device);
        } else if (tr_starts_with(line, "button")) {
            SDL(JoystickSetVirtualButton)(joystick, number, (Uint8)value);
        } else {
            SDL(JoystickSetVirtualAxis)(joystick, number, (Sint16)value);
        }
    }
    return NULL;
}

int main(int count, char **words)
{
    void *library = dlopen("libSDL2-2.0.so.0", RTLD_LAZY);
    TR_REQUIRE(count == 3 && library);
    /* The first has Troupe start SDL though there is no device. The others keep SDL from the desktop's services. */
    setenv("SDL_JOYSTICK_DEVICE", "", 1);
    setenv("SDL_JOYSTICK_DISABLE_UDEV", "1", 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    pthread_t thread;
    TR_REQUIRE(pthread_create(&thread, NULL, work_gamepad, library) == 0 && pthread_detach(thread) == 0);
    return tr_run_movie(&(tr_launch_options){words[1], .record = words[2], .count = -1, .frames = -1, .duration = -1,
                                             .fps = -1, .width = 240, .height = 150, .quality = TR_QUALITY_LOW});
}
