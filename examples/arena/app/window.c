#include "window.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

enum { BATCH = 3 * 2048 };

struct Window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Vertex vertices[BATCH];
    int count;
};

/* Without one, SDL on Linux would open a window that nobody can see. */
static bool has_display(void) {
#ifdef __linux__
    return SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY");
#else
    return true;
#endif
}

Window *window_open(const char *title, int width, int height) {
    SDL_SetMainReady();
    Window *window = SDL_calloc(1, sizeof *window);
    if (!window) {
        return NULL;
    }
    if (has_display() && SDL_Init(SDL_INIT_VIDEO) == 0) {
        window->frame = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                         width, height, SDL_WINDOW_RESIZABLE);
    }
    if (window->frame) {
        window->renderer = SDL_CreateRenderer(window->frame, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!window->renderer) {
        window_close(window);
        return NULL;
    }
    SDL_RenderSetLogicalSize(window->renderer, width, height);
    SDL_SetRenderDrawBlendMode(window->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(window->renderer, 13, 13, 22, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(window->renderer);
    return window;
}

void window_close(Window *window) {
    if (window->renderer) {
        SDL_DestroyRenderer(window->renderer);
    }
    if (window->frame) {
        SDL_DestroyWindow(window->frame);
    }
    SDL_free(window);
    SDL_Quit();
}

/* ---- Input. Keys go by their place, so that any layout has them under the left hand. ---- */

static Command press(SDL_Scancode key, Controls *controls) {
    switch (key) {
    case SDL_SCANCODE_ESCAPE:
        return COMMAND_QUIT;
    case SDL_SCANCODE_R:
        return COMMAND_RESTART;
    case SDL_SCANCODE_F5:
        return COMMAND_SAVE;
    case SDL_SCANCODE_F9:
        return COMMAND_LOAD;
    case SDL_SCANCODE_1:
    case SDL_SCANCODE_2:
        controls->spells[key - SDL_SCANCODE_1] = true;
        return COMMAND_NONE;
    case SDL_SCANCODE_P:
        controls->pause = true;
        return COMMAND_NONE;
    case SDL_SCANCODE_E:
        controls->use = true;
        return COMMAND_NONE;
    default:
        return COMMAND_NONE;
    }
}

static float held(SDL_Scancode key, SDL_Scancode other) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[key] || keys[other];
}

Command window_poll(Controls *controls, TrpVec2 *cursor) {
    Command command = COMMAND_NONE;
    for (SDL_Event event; command == COMMAND_NONE && SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            command = COMMAND_QUIT;
        } else if (event.type == SDL_KEYDOWN && !event.key.repeat) {
            command = press(event.key.keysym.scancode, controls);
        } else if (event.type == SDL_MOUSEMOTION) {
            *cursor = (TrpVec2){event.motion.x, event.motion.y};
        } else if (event.type == SDL_MOUSEBUTTONDOWN) {
            controls->shoot = true;
        }
    }
    controls->shoot |= SDL_GetMouseState(NULL, NULL) != 0;
    controls->walk.x =
        held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT);
    controls->walk.z =
        held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - held(SDL_SCANCODE_W, SDL_SCANCODE_UP);
    return command;
}

double window_seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

/* ---- Output ---- */

static void flush(Window *window) {
    SDL_RenderGeometry(window->renderer, NULL, window->vertices, window->count, NULL, 0);
    window->count = 0;
}

static Uint8 to_byte(float level) {
    return (Uint8)(fminf(fmaxf(level, 0), 1) * 255);
}

static void add(Window *window, Corner corner) {
    TrpVec3 rgb = corner.color.rgb;
    window->vertices[window->count++] = (SDL_Vertex){
        .position = {corner.at.x, corner.at.y},
        .color = {to_byte(rgb.x), to_byte(rgb.y), to_byte(rgb.z), to_byte(corner.color.opacity)}};
}

void window_triangle(Window *window, Corner a, Corner b, Corner c) {
    if (window->count == BATCH) {
        flush(window);
    }
    add(window, a);
    add(window, b);
    add(window, c);
}

void window_show(Window *window) {
    flush(window);
    SDL_RenderPresent(window->renderer);
    SDL_RenderClear(window->renderer);
    SDL_Delay(1); /* not every driver waits for the display */
}
