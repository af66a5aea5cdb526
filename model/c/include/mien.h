// libmien runs Mien's characters in a game that owns the world. In each frame, say where everyone is, let the game
// advance, and carry out each character's step. The guide is docs/embedding.md. Licence: MIT OR Apache-2.0.
//
// Units. Positions are on the ground, in metres east and south. A facing is in degrees clockwise from east. The
// characters think in ticks of 1/30 s, and whatever they are told takes effect in their next tick.
//
// Errors. A function gives MIEN_OK, or else an error, which mien_error_message explains. A call that fails changes
// nothing and writes to none of its outputs. No pointer may be null unless its function says so.
//
// Handles. A mien_project *, a mien_game * or a mien_expression * is a number in the shape of a pointer, and points at
// nothing. One that has been freed is refused with MIEN_ERROR_STALE, and so is a character who has been removed.
//
// Ownership. You free projects, games and expressions, and nothing else. What you pass in is copied before the call
// returns. Text and bytes that a game gives out are lent: they last until that game next advances or is freed. All text
// is UTF-8, paths too, and ends with a zero byte.
//
// Structs and lists. Later versions may add fields at the end of a struct, so you pass its `size`, which is its sizeof.
// Exactly that many bytes are written, with zeros for any field that the library does not know. For a list you also pass
// its `capacity`. That many items are written at most, and `count` is set to how many there are in all. With a capacity
// of 0 the list may be null. A struct that you pass in may be larger than the library knows, if the rest is zeros.
//
// Threads. Any thread may call any function. Calls on one game take turns, and different games run at once. A game of 256
// or more people shares its ticks among threads that the library starts and keeps, so do not unload it after that.
// mien_game_set_threads can keep it from starting any.

#ifndef MIEN_H
#define MIEN_H

// Generated from the Rust sources. To renew it: MIEN_BLESS=1 cargo test --workspace --test c header

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A project's character files.
#define MIEN_NAMES_CHARACTERS 0

// Its scenarios.
#define MIEN_NAMES_SCENARIOS 1

// Its behaviour files.
#define MIEN_NAMES_BEHAVIOURS 2

// Its goals.
#define MIEN_NAMES_GOALS 3

// Its events, the built-in ones included.
#define MIEN_NAMES_EVENTS 4

// The names and tags of its places.
#define MIEN_NAMES_PLACES 5

// "view", "attention", and the senses that it declares.
#define MIEN_NAMES_SENSES 6

// The actions that its contract asks of the game.
#define MIEN_NAMES_ACTIONS 7

// The Big Five, and the traits that it declares.
#define MIEN_NAMES_TRAITS 8

// The mien_character that stands for none.
#define MIEN_NOBODY 0

// Reduced among more than 100 characters, for those who are over 20 m from a user who has been placed.
#define MIEN_DETAIL_AUTOMATIC 0

// Body language is worked out in every tick.
#define MIEN_DETAIL_FULL 1

// Twice a second in a conversation, and otherwise every two seconds. Poses still move smoothly.
#define MIEN_DETAIL_REDUCED 2

// A pool of Mien's own, which starts once there are 256 people. A new game has this.
#define MIEN_THREADS_OWN 0

// Only the thread that calls.
#define MIEN_THREADS_CALLER 1

// The game's job system.
#define MIEN_THREADS_GAME 2

// How a call went. Later versions may add errors.
enum mien_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It succeeded.
    MIEN_OK = 0,
    // A pointer is null, and may not be.
    MIEN_ERROR_NULL = 1,
    // The project, game or expression has been freed, or the character has been removed or is of another game.
    MIEN_ERROR_STALE = 2,
    // Some text is not UTF-8.
    MIEN_ERROR_UTF8 = 3,
    // A value is out of range, or the call makes no sense now.
    MIEN_ERROR_INVALID = 4,
    // The project has nothing of that name.
    MIEN_ERROR_UNKNOWN_NAME = 5,
    // A project cannot be read, or has errors.
    MIEN_ERROR_PROJECT = 6,
    // The bytes are no saved game, are of a newer format, or need a character file that is gone.
    MIEN_ERROR_SAVED_GAME = 7,
    // A file or a socket failed.
    MIEN_ERROR_IO = 8,
    // A callback has called a game that is in the middle of a call.
    MIEN_ERROR_BUSY = 9,
    // A bug in Mien. The game or project in which it happened can then only be freed.
    MIEN_ERROR_INTERNAL = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mien_status mien_status;
#else
typedef int32_t mien_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a step asks of a body. Later versions may add more: fail a step that you do not know, unless it is timed.
enum mien_action
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There is no step.
    MIEN_ACTION_NONE = 0,
    // Stay put, and play the animation if there is one.
    MIEN_ACTION_STAND = 1,
    // Turn to the target or, with none, any way.
    MIEN_ACTION_FACE = 2,
    // Say the line to the target.
    MIEN_ACTION_SAY = 3,
    // Put the line and its choices to the user.
    MIEN_ACTION_ASK = 4,
    // Stay with those in the conversation.
    MIEN_ACTION_CONVERSE = 5,
    // Walk to within the distance of the target.
    MIEN_ACTION_GO_TO = 6,
    // Walk the distance away from the target or, with none, any way.
    MIEN_ACTION_GO_AWAY = 7,
    // Walk to any spot within the distance.
    MIEN_ACTION_WANDER = 8,
    // Walk to a seat at the target, and sit there for the time given.
    MIEN_ACTION_SIT = 9,
    // Walk out of the scene. The game then removes the character.
    MIEN_ACTION_LEAVE = 10,
    // Do one of the actions that the project's contract asks of the game.
    MIEN_ACTION_GAME = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mien_action mien_action;
#else
typedef int32_t mien_action;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An expression that has been compiled once. After a reload it compiles itself again.
typedef struct mien_expression mien_expression;

// The minds of a game's characters.
typedef struct mien_game mien_game;

// A project's files, checked and ready to run. Any number of games can use one, and it may be freed before them.
typedef struct mien_project mien_project;

// Someone in a game. The number means nothing in another process, so put names in a saved game.
typedef uint64_t mien_character;

// Where someone is, as mien_game_place takes it.
typedef struct {
    mien_character character;
    // Metres east and south.
    double position_m[2];
    double facing_deg;
} mien_placement;

// What a character is doing: one step of a behaviour. It has one of the four targets at most.
typedef struct {
    // When this changes, drop the old step and start on this one. It holds through saving and restoring.
    uint64_t id;
    mien_action action;
    // Whether it ends by itself when its time is up. The game must finish or fail the others.
    bool is_timed;
    // How long a timed step lasts, how long to sit, or how long an action's stand-in takes.
    double seconds;
    // How near to come, or how far to go.
    double distance_m;
    // Another character, the user, or MIEN_NOBODY.
    mien_character target;
    // The name or tag of a place, or null. The game picks the nearest.
    const char *target_place;
    // The name of a group, or null.
    const char *target_group;
    // The behaviour that it is a part of.
    const char *behaviour;
    // Of that behaviour's animations, the one that suits the character, or null.
    const char *animation;
    // What is said or asked, or null.
    const char *line;
    // How many answers it offers. See mien_game_choice.
    size_t choice_count;
    // Whether it is toward a point on the ground, and that point's metres east and south.
    bool has_target_spot;
    double target_spot_m[2];
    // For MIEN_ACTION_GAME, which of the contract's actions it is, and otherwise null. See mien_game_arguments.
    const char *game_action;
} mien_step;

// How a character moves and attends, whatever they are doing.
typedef struct {
    // Whether they have the floor.
    bool is_talking;
    // What they are saying, or null.
    const char *line;
    // How fast to walk, with the hurry of the step under way.
    double speed_m_per_s;
    // How fast to play animations; 1 is as they were made.
    double animation_speed;
    // How far they like to stay from others.
    double personal_distance_m;
    // In a conversation, from -1 to 1: a step back from the others, or a step toward them.
    double approach;
    // Whose eyes they look at, or MIEN_NOBODY while they look away.
    mien_character gaze;
    // The same number for all who are in one conversation, and 0 for those in none.
    uint64_t conversation;
} mien_bearing;

// A line that a character begins to say.
typedef struct {
    mien_character speaker;
    // With its names and values filled in.
    const char *text;
    // The id by which a translation or a recorded voice knows it.
    const char *id;
} mien_line;

// An event that a character's rule or behaviour has sent, such as a blow for the game to deal.
typedef struct {
    // Who sent it, or MIEN_NOBODY.
    mien_character actor;
    // Whom it is aimed at, or MIEN_NOBODY.
    mien_character target;
    const char *name;
    // An ordinary one is 1.
    double strength;
    // Whether it happened at a point on the ground, and that point's metres east and south.
    bool has_spot;
    double spot_m[2];
} mien_event;

// A value that a step gives to one of the game's actions.
typedef struct {
    const char *name;
    // Null if it is a number.
    const char *text;
    // True is 1. It is 0 for a text.
    double number;
} mien_argument;

// Whom or what a behaviour or a goal is toward. Start from zeros, and set one of the four at most.
typedef struct {
    // Another character, the user, or MIEN_NOBODY.
    mien_character character;
    // The name or tag of a place, or null.
    const char *place;
    // The name of a group, or null.
    const char *group;
    // Whether it is a point on the ground, and that point's metres east and south.
    bool has_spot;
    double spot_m[2];
} mien_target;

// One output of a controller: a posture's or a gesture's weight, or one of the project's own.
typedef struct {
    const char *name;
    double value;
} mien_weight;

// A joint of the skeleton, which is 1.72 m tall. In its own space, +x is to its left, +y is up, and +z is ahead. At rest
// no joint is turned, and the arms and legs hang straight down.
typedef struct {
    // Such as "left_forearm".
    char name[32];
    // Its parent's place in the skeleton, which is earlier than its own. It is -1 for the hips.
    int32_t parent;
    // From its parent or, for the hips, from the ground.
    float offset_m[3];
    // Its name in the standard humanoid of VRM, Godot and Unity, such as "LeftLowerArm".
    char humanoid[32];
} mien_bone;

// All of a body but its joints' turns. Each part of the face is from 0 to 1.
typedef struct {
    // How far the hips are from their place at rest.
    float shift_m[3];
    // How far the eyes are turned in the head: to the figure's left, and up.
    float eyes_rad[2];
    // From an open hand at 0 to a fist at 1: the left, then the right.
    float grips[2];
    float smile;
    float frown;
    float brows_up;
    // It moves with speech.
    float mouth_open;
    // It includes blinking.
    float eyes_closed;
} mien_pose;

// A joint's turn against its parent. This struct will not grow.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} mien_quaternion;

// Someone who is within the reach and angle of another's sense. It lasts only for the filter's call.
typedef struct {
    // Whose sense it is.
    mien_character observer;
    // Whom it would perceive.
    mien_character other;
    // "view", "attention", or one that the project declares.
    const char *sense;
    // Whether the project lets that sense pass through walls, so that it needs no ray.
    bool through_walls;
} mien_sighting;

// Says whether a sighting stands. It is called within mien_game_advance, on that call's thread, and must return: no
// exception or longjmp may leave it. Any call that it makes on its own game gives MIEN_ERROR_BUSY.
typedef bool (*mien_sense_filter)(void *context, const mien_sighting *sighting);

// A thing, or the spot of an event, that is within the reach and angle of someone's sense. It lasts only for the filter's
// call.
typedef struct {
    // Whose sense it is.
    mien_character observer;
    // Metres east and south.
    double position_m[2];
    // "view", "attention", or one that the project declares.
    const char *sense;
    // Whether the project lets that sense pass through walls, so that it needs no ray.
    bool through_walls;
} mien_spot_sighting;

// The same for a spot, under the same rules.
typedef bool (*mien_spot_filter)(void *context, const mien_spot_sighting *sighting);

// Someone whom a character perceives, as the game has worked it out.
typedef struct {
    mien_character other;
    // "view", "attention", or one that the project declares. Whoever has attention is in view too.
    const char *sense;
    // From 0 to 1. It is the `strength` of the `entered_` event, and expressions read the greatest as `clarity`.
    double strength;
    // How far they are above the observer. Expressions read it as `elevation`.
    double height_m;
} mien_percept;

// One of a game's walls, as seen from above. Each end is in metres east and south.
typedef struct {
    double from_m[2];
    double to_m[2];
} mien_wall;

// One part of a tick's work.
typedef void (*mien_job)(void *batch, size_t index);

// Calls `job(batch, index)` once for each index below `count`, in any order and on any threads, and returns when all are
// done. Mien runs any that it has left out. It is called within mien_game_advance, on that call's thread, and no exception
// or longjmp may leave it. It must not wait for a thread that calls the same game.
typedef void (*mien_parallel_for)(void *context, size_t count, mien_job job, void *batch);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, and what to do. It is never null, and lasts until another call fails there.
const char *mien_error_message(void);

// The library's version, such as "0.1.0". It lasts for ever.
const char *mien_version(void);

// Reads the project in a folder. One with errors is refused, and the message has a line for each.
mien_status mien_project_load(const char *folder, mien_project **project);

// The same from `count` files, for a game that packs its assets. A path may have slashes or backslashes.
// Files that are not Mien's are ignored.
mien_status mien_project_from_files(const char *const *paths,
                                    const char *const *texts,
                                    size_t count,
                                    mien_project **project);

// The same from the bytes of the files as they are on a disk, in any encoding that mien_project_load reads.
mien_status mien_project_from_bytes(const char *const *paths,
                                    const uint8_t *const *bytes,
                                    const size_t *lengths,
                                    size_t count,
                                    mien_project **project);

// Gives a second project, which also names the folder that the files came from. An attached editor opens that folder.
mien_status mien_project_with_folder(const mien_project *project, const char *folder, mien_project **copy);

// Gives the problems that do not keep it from running, a line for each. The text lasts until the project is freed.
mien_status mien_project_warnings(const mien_project *project, const char **warnings);

// Lists the names of one `kind`, which is one of the MIEN_NAMES_ values. They last until the project is freed.
mien_status mien_project_names(const mien_project *project,
                               int32_t kind,
                               const char **names,
                               size_t capacity,
                               size_t *count);

// Lists the results with which one of the game's actions can end. They last until the project is freed.
mien_status mien_project_results(const mien_project *project,
                                 const char *action,
                                 const char **results,
                                 size_t capacity,
                                 size_t *count);

// Gives the value from 0 to 100 that a character file gives a trait, by either of its poles.
mien_status mien_project_trait_of(const mien_project *project, const char *character, const char *pole, double *value);

// `project` may be null.
mien_status mien_project_free(mien_project *project);

// Starts a game with nobody in it. The same seed and the same calls give the same decisions.
//
// `scenario` may be null. If not, that scenario gives its walls, zones, facts, situations and timed events, and none of
// its people.
mien_status mien_game_new(const mien_project *project, uint64_t seed, const char *scenario, mien_game **game);

// Lets go of any editor, and waits for any recording that is being written. `game` may be null.
mien_status mien_game_free(mien_game *game);

// Adds someone who is the project's `character`. Their `name` is theirs alone, and seeds their luck. Until they are
// placed they perceive nobody, and nobody perceives them.
mien_status mien_game_add(mien_game *game, const char *name, const char *character, mien_character *added);

// Takes someone out. The others forget them, and drop the goals that were about them. An event that names them, such as
// a dying shout, is still noticed first.
mien_status mien_game_remove(mien_game *game, mien_character character);

// Gives the player, whom the project's files call `user`. Nobody perceives them until they are placed.
mien_status mien_game_user(mien_game *game, mien_character *user);

// Gives whoever has this name, or MIEN_NOBODY.
mien_status mien_game_find(mien_game *game, const char *name, mien_character *found);

// Lends the name that someone was added with.
mien_status mien_game_name(mien_game *game, mien_character character, const char **name);

// Lends the name of someone's character file, or gives null for the user.
mien_status mien_game_character_type(mien_game *game, mien_character character, const char **name);

// Lists everyone but the user, in the order of their names.
mien_status mien_game_characters(mien_game *game, mien_character *characters, size_t capacity, size_t *count);

// Goes on with another version of the project. Characters keep their feelings, and their place in each machine. A
// version that lacks someone's character file is refused, and the last one goes on.
mien_status mien_game_reload(mien_game *game, const mien_project *project);

// Lets a frame of up to an hour pass, and gives how many ticks ran in it. `ticks` may be null. It never waits for an
// editor: while one has the characters paused, it runs only the ticks that the editor steps. This ends the life of all
// that the game has lent.
mien_status mien_game_advance(mien_game *game, double seconds, uint32_t *ticks);

// Gives how many ticks have run in all.
mien_status mien_game_ticks(mien_game *game, uint64_t *ticks);

// Says where someone is, to the millimetre and within 2,000 km of the origin, and which way they face.
mien_status mien_game_place(mien_game *game,
                            mien_character character,
                            double east_m,
                            double south_m,
                            double facing_deg);

// Places many at once. If one is refused, nobody moves.
mien_status mien_game_place_all(mien_game *game, const mien_placement *placements, size_t size, size_t count);

// Says whether someone is sitting.
mien_status mien_game_set_seated(mien_game *game, mien_character character, bool is_seated);

// Says how often someone's body language is worked out, as for a character whom the camera is close to. `detail` is one
// of the MIEN_DETAIL_ values. It can change a run, like any other input.
mien_status mien_game_set_detail(mien_game *game, mien_character character, int32_t detail);

// Has someone check their conditions and timers, and work out their body language, only every so many seconds, up to 10.
// Events, sightings and the end of a step still wake them at once. With 0, as at first, they wake whenever something is
// due. It takes the place of their detail.
mien_status mien_game_set_thought_interval(mien_game *game,
                                           mien_character character,
                                           double seconds);

// Says which of the project's places someone is in, beside the scenario's zones. With a count of 0, `places` may be null.
mien_status mien_game_set_places(mien_game *game,
                                 mien_character character,
                                 const char *const *places,
                                 size_t count);

// Sends the event `touched`, which only its target notices.
mien_status mien_game_touch(mien_game *game, mien_character actor, mien_character target);

// An event reaches its target, and all who perceive its actor. Either may be MIEN_NOBODY, and with no actor it reaches
// everyone. An ordinary `strength` is 1.
mien_status mien_game_send_event(mien_game *game,
                                 const char *event,
                                 mien_character actor,
                                 mien_character target,
                                 double strength);

// Sets a fact of one character or, with MIEN_NOBODY, of the world. True is 1.
mien_status mien_game_set_fact(mien_game *game, mien_character character, const char *fact, double value);

// Sets a trait, by either of its poles, from 0 to 100.
mien_status mien_game_set_trait(mien_game *game, mien_character character, const char *pole, double value);

// Puts a profile on someone's stack. A temporary one leaves by itself.
mien_status mien_game_load_profile(mien_game *game, mien_character character, const char *profile);

// Takes a profile off someone's stack.
mien_status mien_game_unload_profile(mien_game *game, mien_character character, const char *profile);

// The user speaks, to someone or, with MIEN_NOBODY, to whoever is nearest. Emoticons in the text load their profiles.
mien_status mien_game_say(mien_game *game, const char *text, mien_character to);

// The user picks one of the choices that someone is asking about, counted from 0.
mien_status mien_game_answer(mien_game *game, mien_character character, size_t choice);

// Gives what someone is to do. Before their first tick, in the tick in which a timed step ends, and once the one whom
// the step is toward has been removed, there is nothing: the action is MIEN_ACTION_NONE, and all else is 0 or null.
mien_status mien_game_step(mien_game *game, mien_character character, mien_step *step, size_t size);

// Gives the step of each of `count` characters. `steps` must have room for as many.
mien_status mien_game_steps(mien_game *game,
                            const mien_character *characters,
                            size_t count,
                            mien_step *steps,
                            size_t size);

// Lists those whose step the last frame has changed or ended, in the order of their names. After a restore, the next
// frame with a tick lists everyone.
mien_status mien_game_changed_steps(mien_game *game, mien_character *characters, size_t capacity, size_t *count);

// Lends one of the answers that someone's step offers, counted from 0.
mien_status mien_game_choice(mien_game *game, mien_character character, size_t index, const char **choice);

// Gives how someone moves and attends. All of it is 0 before their first tick.
mien_status mien_game_bearing(mien_game *game, mien_character character, mien_bearing *bearing, size_t size);

// Gives the bearing of each of `count` characters. `bearings` must have room for as many.
mien_status mien_game_bearings(mien_game *game,
                               const mien_character *characters,
                               size_t count,
                               mien_bearing *bearings,
                               size_t size);

// Lists the lines that characters began in the last frame.
mien_status mien_game_lines(mien_game *game, mien_line *lines, size_t size, size_t capacity, size_t *count);

// Lists the events that characters sent in the last frame.
mien_status mien_game_events(mien_game *game, mien_event *events, size_t size, size_t capacity, size_t *count);

// Lends all that happened in the last frame, as the JSON lines of `mien run --trace`.
mien_status mien_game_trace(mien_game *game, const char **lines);

// Gives the middle of the scenario's zone or object with this name or tag that is nearest to someone. If there is none,
// `is_found` is false and both numbers are 0.
mien_status mien_game_find_place(mien_game *game,
                                 mien_character character,
                                 const char *place,
                                 bool *is_found,
                                 double *east_m,
                                 double *south_m);

// Lists every argument of the game's action that someone is to do, in the contract's order. Other steps have none.
mien_status mien_game_arguments(mien_game *game,
                                mien_character character,
                                mien_argument *arguments,
                                size_t size,
                                size_t capacity,
                                size_t *count);

// Reports that a step is done. If the character has gone on to another, it does nothing. An action with several results
// needs mien_game_finish_with.
mien_status mien_game_finish(mien_game *game, mien_character character, uint64_t step_id);

// Reports that one of the game's actions is done, with one of the results that the contract gives it.
mien_status mien_game_finish_with(mien_game *game, mien_character character, uint64_t step_id, const char *result);

// Reports that a step cannot be done. The character notices the event `failed`, and gives up its goal unless its machine
// catches that.
mien_status mien_game_fail(mien_game *game,
                           mien_character character,
                           uint64_t step_id);

// Fails one of the game's actions, with a result that says why.
mien_status mien_game_fail_with(mien_game *game, mien_character character, uint64_t step_id, const char *result);

// Leaves an action to its stand-in: it ends by itself when the step's seconds are up, with a result that is drawn.
mien_status mien_game_use_stand_in(mien_game *game, mien_character character, uint64_t step_id);

// Has someone do one of the project's behaviours now, whatever they were doing. When it ends they decide for themselves
// again, and an interrupted goal goes on where it was. `target` may be null.
mien_status mien_game_perform(mien_game *game,
                              mien_character character,
                              const char *behaviour,
                              const mien_target *target,
                              size_t size);

// Gives someone a goal, whatever its `repeat` and their limit of goals. It is then weighed against their others. `target`
// may be null.
mien_status mien_game_take_goal(mien_game *game,
                                mien_character character,
                                const char *goal,
                                const mien_target *target,
                                size_t size);

// Ends every run of a goal that someone has. A standing goal is taken up again after a second.
mien_status mien_game_drop_goal(mien_game *game, mien_character character, const char *goal);

// Stops someone from deciding. They stand, or do what you have them perform. Their rules and body language go on, and
// their goals keep what happens for later.
mien_status mien_game_suspend(mien_game *game, mien_character character);

// Lets someone decide again. An interrupted goal goes on where it was.
mien_status mien_game_resume(mien_game *game, mien_character character);

// Gives whether someone has been suspended, and not resumed since.
mien_status mien_game_is_suspended(mien_game *game, mien_character character, bool *is_suspended);

// Sets an attitude `toward` someone or, with MIEN_NOBODY, a mood: by either of its poles, from -10 to 10. It then fades as
// usual.
mien_status mien_game_set_feeling(mien_game *game,
                                  mien_character character,
                                  const char *pole,
                                  mien_character toward,
                                  double value);

// Sets a fact that someone keeps about another. True is 1.
mien_status mien_game_set_pair_fact(mien_game *game,
                                    mien_character character,
                                    mien_character other,
                                    const char *fact,
                                    double value);

// Works out an expression for someone, as a watch does: `joy`, `liking(user)`, `at(haggle, agreed)`. True is 1. Before
// their first tick it is 0.
mien_status mien_game_value(mien_game *game, mien_character character, const char *expression, double *value);

// Checks an expression once, for one that is evaluated often. It serves for every character, and outlives the game.
mien_status mien_game_compile(mien_game *game, const char *expression, mien_expression **compiled);

// Gives the same as mien_game_value, without reading the text again.
mien_status mien_game_evaluate(mien_game *game,
                               mien_character character,
                               const mien_expression *expression,
                               double *value);

// `expression` may be null.
mien_status mien_expression_free(mien_expression *expression);

// Lists the outputs of someone's controller, for a game that has its own animations to blend.
mien_status mien_game_weights(mien_game *game,
                              mien_character character,
                              mien_weight *weights,
                              size_t size,
                              size_t capacity,
                              size_t *count);

// Lists the joints that a pose turns. Later versions may add more at the end.
mien_status mien_skeleton(mien_bone *bones, size_t size, size_t capacity, size_t *count);

// Gives someone's whole body, with postures, gestures, walking and gaze blended. `rotations` gets one for each joint of
// mien_skeleton, up to `capacity`. It is worked out when asked, so ask only for those in view.
mien_status mien_game_pose(mien_game *game,
                           mien_character character,
                           mien_pose *pose,
                           size_t size,
                           mien_quaternion *rotations,
                           size_t capacity);

// The same as of the frame's own moment between two ticks, for a game that draws more than 30 frames a second. It takes
// twice as long.
mien_status mien_game_smooth_pose(mien_game *game,
                                  mien_character character,
                                  mien_pose *pose,
                                  size_t size,
                                  mien_quaternion *rotations,
                                  size_t capacity);

// Lets the game refuse sightings, as for its own walls or darkness. Whenever a character looks round, which is at
// least every 0.2 s, `filter` is asked about every sense that has someone within its reach and angle. Whoever is not in
// view has no attention either. `context` is yours, may be null, and is only handed to the filter. A null filter lets
// every sighting stand again.
mien_status mien_game_set_sense_filter(mien_game *game, mien_sense_filter filter, void *context);

// The same for spots. `filter` is asked when an event happens at a spot, and at each look round for a thing that has yet
// to be noticed.
mien_status mien_game_set_spot_filter(mien_game *game,
                                      mien_spot_filter filter,
                                      void *context);

// Says whom someone perceives, in place of their cones, until the next such call. There can be 1,000 percepts. Things, and
// events at a spot, still go by the cones unless the event has them as its target.
mien_status mien_game_set_percepts(mien_game *game,
                                   mien_character observer,
                                   const mien_percept *percepts,
                                   size_t size,
                                   size_t count);

// Gives someone their cones back.
mien_status mien_game_clear_percepts(mien_game *game, mien_character observer);

// Sends an event that happens at a spot and has no actor, such as a noise. It reaches all whose senses cover the spot, and
// its `target` if it is tied to no sense or you give their percepts. The target may be MIEN_NOBODY.
mien_status mien_game_send_event_at(mien_game *game,
                                    const char *event,
                                    double east_m,
                                    double south_m,
                                    mien_character target,
                                    double strength);

// Puts a thing at a spot, such as a body or an open door. Each character who comes to perceive the spot, by the event's
// sense or else by view, notices `event` there once. A thing that is moved is noticed again.
mien_status mien_game_place_thing(mien_game *game, const char *name, const char *event, double east_m, double south_m);

// Takes a thing away, if there is one of this name.
mien_status mien_game_remove_thing(mien_game *game, const char *name);

// Gives the walls that an attached editor and a recording draw, up to 100,000. They block nothing, and are left out of a
// saved game.
mien_status mien_game_show_walls(mien_game *game,
                                 const mien_wall *walls,
                                 size_t size,
                                 size_t count);

// Lends all that the characters remember, to put in a saved game. Later versions of Mien can restore it. Saving again
// ends the life of these bytes, as advancing does.
mien_status mien_game_save(mien_game *game, const uint8_t **bytes, size_t *length);

// Goes on from a saved game, exactly as that would have. Its characters, seed and scenario take the place of these. A
// mien_character stays good if someone of its name was saved; find the others by name.
//
// The project may have changed since. The renames that it lists are followed. What it no longer has is dropped, a goal
// whose state is gone starts again, and mien_game_losses says so. A game with someone whose character file is gone is
// refused.
mien_status mien_game_restore(mien_game *game, const uint8_t *bytes, size_t length);

// Lends all that one character is and remembers, and all that the others remember of them. Save them just before you
// remove them. Later versions of Mien can restore it.
mien_status mien_game_save_character(mien_game *game, mien_character character, const uint8_t **bytes, size_t *length);

// Brings back a saved character, whose name must be free, to this game or another. Their feelings have faded and their
// timers have run for the time that they were away. What they and another remember of each other comes back once both
// are there.
mien_status mien_game_restore_character(mien_game *game, const uint8_t *bytes, size_t length, mien_character *restored);

// Lists what the last restore of the game or of a character could not carry over, each as a sentence.
mien_status mien_game_losses(mien_game *game, const char **losses, size_t capacity, size_t *count);

// Says where the work of a tick runs. The characters decide the same wherever that is. `threads` is one of the
// MIEN_THREADS_ values. MIEN_THREADS_GAME needs a `parallel_for`, and the others need it null. `context` is yours, may be
// null, and is only handed to that function.
mien_status mien_game_set_threads(mien_game *game,
                                  int32_t threads,
                                  mien_parallel_for parallel_for,
                                  void *context);

// Lets a Mien editor of the same user, on the same machine, attach to this game. It is listed there as `name`.
//
// This opens a port on the loopback interface, and writes its token to a file that only the user can read, in their data
// folder or else in MIEN_GAMES. Leave it out of a game that you ship.
mien_status mien_game_listen(mien_game *game,
                             const char *name);

// Closes the port, and lets go of any editor.
mien_status mien_game_stop_listening(mien_game *game);

// Gives whether an editor is attached, as of the last frame.
mien_status mien_game_is_attached(mien_game *game, bool *is_attached);

// Lends why an editor has paused the characters, or gives null while they run. A game should then move its own world
// only by the ticks that mien_game_advance gives, which are those that the editor steps. It must go on calling that with
// the real frame time, since the editor's messages are handled there.
mien_status mien_game_paused(mien_game *game,
                             const char **reason);

// From now on, the flight recorder keeps at least the last so many seconds, up to an hour. With 0 it keeps none, as at
// first.
mien_status mien_game_keep_flight(mien_game *game, double seconds);

// Writes what is kept as a .mienrec file, which the editor opens without the game. To do so it runs those ticks again,
// which takes about as long as they took.
mien_status mien_game_save_flight(mien_game *game, const char *path);

// Does the same once, on another thread, when an expression becomes true for any character. It takes the place of any
// earlier condition.
mien_status mien_game_save_flight_when(mien_game *game, const char *expression, const char *path);

// Lends the path that a condition has saved, once that is done and only once. At other times it gives null. If the file
// could not be written, or a stream has stopped, this is the call that fails.
mien_status mien_game_saved_flight(mien_game *game, const char **path);

// From now on, writes every tick to a .mienrec file, which opens up to the last 0.2 s even if the game crashes. Restoring
// a saved game starts it afresh. It is NAME.partial-XXXXXX.mienrec until the stream ends well, and only then replaces
// an earlier recording at `path`. So the next launch keeps what a crash left.
mien_status mien_game_stream_flight(mien_game *game,
                                    const char *path);

// Ends the stream, as freeing the game does too.
mien_status mien_game_stop_streaming_flight(mien_game *game);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MIEN_H */
