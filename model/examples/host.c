// A small game with Mien's characters in it: a yard with a bench and a smoking brazier, and a player who now and then
// taps someone on the shoulder. host.rs and host.py are the same game, and print the same. See docs/embedding.md.
//
//     cargo build -p mien-c
//     cc -std=c99 -I model/c/include model/examples/host.c target/debug/libmien.a -lm -o target/host
//     target/host projects/square --seed 7

#define _POSIX_C_SOURCE 199309L // For nanosleep.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mien.h"

#define USAGE "Usage: host PROJECT [--seed N] [--seconds N] [--trace] [--quicksave] [--flight FILE] [--listen]"
#define FRAMES_PER_S 60
#define FRAME_S (1.0 / FRAMES_PER_S)
#define SMOKE_M 3.0
#define PEOPLE 8
#define MOST_EVENTS 64
#define DEG_PER_RAD 57.29577951308232

typedef struct {
    double east, south; // In metres.
} Point;

typedef struct {
    const char *project, *flight;
    uint64_t seed;
    double seconds;
    bool traces, quicksaves, listens;
} Flags;

typedef struct {
    const char *name;
    mien_character character;
    Point at, goal;
    double facing_deg, sat_s;
    uint64_t step_id;
} Person;

typedef struct {
    Person people[PEOPLE];
    uint32_t dice;
} Yard;

static const Point YARD = {24, 16}, PLAYER = {12, 8}, BENCH = {12, 15}, BRAZIER = {18, 5};

// Each name, with the project's character that they are.
static const char *const CAST[PEOPLE][2] = {
    {"Anna", "anna"},    {"Marco", "marco"},  {"Lucia", "lucia"},  {"Paolo", "paolo"},
    {"Ines", "citizen"}, {"Omar", "citizen"}, {"Rosa", "citizen"}, {"Tom", "citizen"},
};

static void quit(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

static void check(mien_status status) {
    if (status != MIEN_OK) quit(mien_error_message());
}

// The game's own luck, from 0 to below 1.
static double roll(uint32_t *dice) {
    *dice = *dice * 1664525u + 1013904223u;
    return *dice / 4294967296.0;
}

static double distance(Point a, Point b) {
    return sqrt((a.east - b.east) * (a.east - b.east) + (a.south - b.south) * (a.south - b.south));
}

static Point position_of(const Yard *yard, mien_character character) {
    for (int index = 0; index < PEOPLE; index++) {
        if (yard->people[index].character == character) return yard->people[index].at;
    }
    return PLAYER;
}

static bool is_clear_of_smoke(void *yard, const mien_sighting *sighting) {
    return distance(position_of(yard, sighting->other), BRAZIER) >= SMOKE_M;
}

// The yard has only one of the project's places.
static bool locate(const Yard *yard, const mien_step *step, Point *target) {
    *target = step->target != MIEN_NOBODY ? position_of(yard, step->target) : BENCH;
    return step->target != MIEN_NOBODY || (step->target_place && strcmp(step->target_place, "bench") == 0);
}

static Point first_goal(const mien_step *step, Point at, const Point *target, uint32_t *dice) {
    Point way;
    if (step->action == MIEN_ACTION_GO_AWAY && target) {
        way.east = (at.east - target->east) / fmax(distance(at, *target), 0.1);
        way.south = (at.south - target->south) / fmax(distance(at, *target), 0.1);
    } else if (step->action == MIEN_ACTION_GO_AWAY || step->action == MIEN_ACTION_WANDER) {
        way.east = (roll(dice) - 0.5) * 1.4;
        way.south = (roll(dice) - 0.5) * 1.4;
    } else {
        return at;
    }
    return (Point){fmin(fmax(at.east + way.east * step->distance_m, 0), YARD.east),
                   fmin(fmax(at.south + way.south * step->distance_m, 0), YARD.south)};
}

// Does one frame of whatever someone's mind asks for.
static void carry_out(Yard *yard, Person *person, mien_game *game, uint64_t tick) {
    mien_step step;
    check(mien_game_step(game, person->character, &step, sizeof step));
    if (step.action == MIEN_ACTION_NONE) return;
    Point target;
    bool has_target = locate(yard, &step, &target);
    if (step.id != person->step_id) {
        printf("%6" PRIu64 " %s: %s", tick, person->name, step.behaviour);
        if (step.line) printf(" \"%s\"", step.line);
        printf("\n");
        person->step_id = step.id;
        person->goal = first_goal(&step, person->at, has_target ? &target : NULL, &yard->dice);
        person->sat_s = 0;
        if (step.action == MIEN_ACTION_ASK) check(mien_game_answer(game, person->character, 0));
    }
    if (!has_target && (step.target_place || step.target_group)) {
        check(mien_game_fail(game, person->character, step.id));
        return;
    }

    if (has_target && step.action != MIEN_ACTION_GO_AWAY) person->goal = target;
    Point way = {person->goal.east - person->at.east, person->goal.south - person->at.south};
    double gap_m = distance(person->at, person->goal);
    // In whole degrees, since maths libraries differ in the last digit.
    if (gap_m > 0) person->facing_deg = floor(atan2(way.south, way.east) * DEG_PER_RAD + 0.5);
    if (step.is_timed) {
        // Mien ends it. This is where a game would play step.animation.
    } else if (gap_m > 0.1 + (step.action == MIEN_ACTION_GO_TO ? step.distance_m : 0)) {
        mien_bearing bearing;
        check(mien_game_bearing(game, person->character, &bearing, sizeof bearing));
        double share = bearing.speed_m_per_s * FRAME_S / gap_m;
        person->at.east += way.east * share;
        person->at.south += way.south * share;
    } else if (step.action == MIEN_ACTION_SIT && person->sat_s < step.seconds) {
        person->sat_s += FRAME_S;
    } else {
        check(mien_game_finish(game, person->character, step.id));
    }
    check(mien_game_set_seated(game, person->character, person->sat_s > 0));
    check(mien_game_place(game, person->character, person->at.east, person->at.south, person->facing_deg));
}

static void fill(Yard *yard, mien_game *game) {
    for (int index = 0; index < PEOPLE; index++) {
        Person *person = &yard->people[index];
        person->name = CAST[index][0];
        person->at.east = YARD.east * roll(&yard->dice);
        person->at.south = YARD.south * roll(&yard->dice);
        check(mien_game_add(game, person->name, CAST[index][1], &person->character));
        check(mien_game_place(game, person->character, person->at.east, person->at.south, 0));
    }
}

static void print_events(mien_game *game, uint64_t tick) {
    mien_event events[MOST_EVENTS];
    size_t count;
    check(mien_game_events(game, events, sizeof *events, MOST_EVENTS, &count));
    for (size_t index = 0; index < count && index < MOST_EVENTS; index++) {
        printf("%6" PRIu64 " event: %s\n", tick, events[index].name);
    }
}

static void play(Yard *yard, mien_game *game, Flags flags) {
    mien_character player;
    check(mien_game_user(game, &player));
    check(mien_game_place(game, player, PLAYER.east, PLAYER.south, 0));
    bool was_paused = false;
    for (long frame = 0; frame < flags.seconds * FRAMES_PER_S;) {
        if (flags.listens) {
            fflush(stdout);
            nanosleep(&(struct timespec){.tv_nsec = 1000000000 / FRAMES_PER_S}, NULL);
        }
        uint32_t ticks;
        const char *trace, *why_paused;
        check(mien_game_advance(game, FRAME_S, &ticks));
        if (flags.traces) {
            check(mien_game_trace(game, &trace));
            fputs(trace, stdout);
        }
        check(mien_game_paused(game, &why_paused));
        if ((why_paused != NULL) != was_paused) {
            was_paused = !was_paused;
            puts(why_paused ? why_paused : "The game goes on.");
        }
        // The world stands still with the characters, and moves when the editor steps them.
        if (was_paused && ticks == 0) continue;
        frame++;

        uint64_t tick;
        check(mien_game_ticks(game, &tick));
        print_events(game, tick);
        for (int index = 0; index < PEOPLE; index++) carry_out(yard, &yard->people[index], game, tick);
        if (frame % (20 * FRAMES_PER_S) == 0) {
            check(mien_game_touch(game, player, yard->people[(int)(roll(&yard->dice) * PEOPLE)].character));
        }
        if (flags.quicksaves && frame % (5 * FRAMES_PER_S) == 0) {
            const uint8_t *saved;
            size_t length;
            check(mien_game_save(game, &saved, &length));
            check(mien_game_restore(game, saved, length));
        }
    }
}

static Flags read_flags(char **words) {
    Flags flags = {.project = *++words, .seed = 1, .seconds = 60};
    if (!flags.project || flags.project[0] == '-') quit(USAGE);
    while (*++words) {
        char *rest = NULL;
        if (strcmp(*words, "--seed") == 0 && words[1]) flags.seed = strtoull(*++words, &rest, 10);
        else if (strcmp(*words, "--seconds") == 0 && words[1]) flags.seconds = strtod(*++words, &rest);
        else if (strcmp(*words, "--trace") == 0) flags.traces = true;
        else if (strcmp(*words, "--quicksave") == 0) flags.quicksaves = true;
        else if (strcmp(*words, "--flight") == 0 && words[1]) flags.flight = *++words;
        else if (strcmp(*words, "--listen") == 0) flags.listens = true;
        else quit(USAGE);
        if (rest && *rest) quit(USAGE);
    }
    return flags;
}

int main(int count, char **words) {
    if (count < 2) quit(USAGE);
    Flags flags = read_flags(words);
    mien_project *project;
    mien_game *game;
    check(mien_project_load(flags.project, &project));
    check(mien_game_new(project, flags.seed, NULL, &game));
    check(mien_project_free(project));

    Yard yard = {.dice = (uint32_t)flags.seed};
    fill(&yard, game);
    check(mien_game_set_sense_filter(game, is_clear_of_smoke, &yard));
    if (flags.flight) check(mien_game_keep_flight(game, 120));
    if (flags.listens) check(mien_game_listen(game, "The yard, in C"));
    play(&yard, game, flags);

    for (const Person *person = yard.people; person < yard.people + PEOPLE; person++) {
        double joy;
        check(mien_game_value(game, person->character, "joy", &joy));
        printf("%s ends at %.2f, %.2f with joy %.2f\n", person->name, person->at.east, person->at.south, joy);
    }
    if (flags.flight) check(mien_game_save_flight(game, flags.flight));
    check(mien_game_free(game));
    return EXIT_SUCCESS;
}
