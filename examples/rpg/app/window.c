/* All the calls to SDL: a window, keys, a clock and a speaker. */
#include "window.h"

#include "sound.h"
#include "view.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

enum { ZOOM = 3, SAMPLES_AT_ONCE = 512, MOST_STEPS_BEHIND = 10 };

typedef struct Window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_AudioDeviceID speaker; /* 0 if there is none, and then the game is silent */
    View *view;
    Mixer mixer;
    bool is_down[SDL_NUM_SCANCODES]; /* as the game has seen it */
} Window;

static bool window_open(Window *window) {
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    window->frame =
        SDL_CreateWindow("The Last Lantern", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         VIEW_WIDTH * ZOOM, VIEW_HEIGHT * ZOOM, SDL_WINDOW_RESIZABLE);
    if (!window->frame ||
        !(window->renderer = SDL_CreateRenderer(window->frame, -1, SDL_RENDERER_PRESENTVSYNC))) {
        return false;
    }
    SDL_RenderSetLogicalSize(window->renderer, VIEW_WIDTH, VIEW_HEIGHT);
    window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB24,
                                        SDL_TEXTUREACCESS_STREAMING, VIEW_WIDTH, VIEW_HEIGHT);
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        SDL_AudioSpec wanted = {.freq = SAMPLES_A_SECOND,
                                .format = AUDIO_F32SYS,
                                .channels = 1,
                                .samples = SAMPLES_AT_ONCE};
        window->speaker = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
        SDL_PauseAudioDevice(window->speaker, 0);
    }
    return window->texture && (window->view = view_create());
}

static void window_close(Window *window) {
    free(window->view);
    SDL_DestroyRenderer(window->renderer);
    SDL_DestroyWindow(window->frame);
    SDL_Quit();
}

/* Takes at most one key's change for each step, so that the quickest taps count, and in order. */
static void take_events(Window *window, Game *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        game->has_quit |= event.type == SDL_QUIT;
        if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat) {
            window->is_down[event.key.keysym.scancode] = event.type == SDL_KEYDOWN;
            return;
        }
    }
}

static Controls read_keys(const bool *is_down) {
    static const SDL_Scancode keys[BUTTON_COUNT][2] = {
        [BUTTON_ATTACK] = {SDL_SCANCODE_J, SDL_SCANCODE_SPACE},
        [BUTTON_FIRE] = {SDL_SCANCODE_K, SDL_SCANCODE_F},
        [BUTTON_DASH] = {SDL_SCANCODE_L, SDL_SCANCODE_LSHIFT},
        [BUTTON_DRINK] = {SDL_SCANCODE_Q, SDL_SCANCODE_H},
        [BUTTON_USE] = {SDL_SCANCODE_E, SDL_SCANCODE_RETURN},
        [BUTTON_BAG] = {SDL_SCANCODE_I, SDL_SCANCODE_TAB},
        [BUTTON_MENU] = {SDL_SCANCODE_ESCAPE, SDL_SCANCODE_P}};
    int right = (is_down[SDL_SCANCODE_D] || is_down[SDL_SCANCODE_RIGHT]) -
                (is_down[SDL_SCANCODE_A] || is_down[SDL_SCANCODE_LEFT]);
    int down = (is_down[SDL_SCANCODE_S] || is_down[SDL_SCANCODE_DOWN]) -
               (is_down[SDL_SCANCODE_W] || is_down[SDL_SCANCODE_UP]);
    Controls controls = {.move = trp_vec3(right, 0, down)};
    for (int button = 0; button < BUTTON_COUNT; button++) {
        controls.held[button] = is_down[keys[button][0]] || is_down[keys[button][1]];
    }
    return controls;
}

static void present(Window *window, const Game *game) {
    draw_scenery(window->view, game->world);
    draw_hud(window->view, game);
    SDL_UpdateTexture(window->texture, NULL, window->view->pixels, sizeof window->view->pixels[0]);
    SDL_RenderClear(window->renderer);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);

    float samples[SAMPLES_AT_ONCE];
    while (window->speaker && SDL_GetQueuedAudioSize(window->speaker) < 2 * sizeof samples) {
        mixer_fill(&window->mixer, samples, SAMPLES_AT_ONCE);
        if (SDL_QueueAudio(window->speaker, samples, sizeof samples) != 0) {
            window->speaker = 0;
        }
    }
}

static Uint64 steps_due(void) {
    return SDL_GetTicks64() * STEPS_A_SECOND / 1000;
}

static void play(Window *window, Game *game, Script *script) {
    for (Uint64 steps = steps_due(); !game->has_quit; present(window, game)) {
        while (steps_due() == steps) {
            SDL_Delay(1);
        }
        Uint64 due = steps_due();
        /* A long stall is not caught up. */
        for (steps = due - SDL_min(due - steps, MOST_STEPS_BEHIND); steps < due; steps++) {
            take_events(window, game);
            bool is_scripted = script && script->step->deed != DO_END;
            Controls controls =
                is_scripted ? script_controls(script, game) : read_keys(window->is_down);
            game_step(game, &controls);
            mixer_take_cues(&window->mixer, game->world);
        }
    }
}

bool play_in_window(Game *game, Script *script) {
    Window window = {0};
    bool opened = window_open(&window);
    if (opened) {
        play(&window, game, script);
    } else {
        fprintf(stderr, "No window could be opened: %s. Try --headless.\n", SDL_GetError());
    }
    window_close(&window);
    return opened;
}
