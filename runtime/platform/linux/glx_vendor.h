/* Chooses the OpenGL driver of windows. */
#pragma once

/* Call before opening a window. Where the display would draw in software although the machine has an NVIDIA card, as a
 * remote desktop does, it turns on PRIME render offload, if that works. The user's own choice of driver stands. */
void tr_glx_prefer_gpu(void);
