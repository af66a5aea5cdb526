// libmien runs Mien's characters in a game that owns the world. In each frame, say where everyone is, let the game
// advance, and carry out each character's step. The guide is docs/embedding.md. Licence: MIT OR Apache-2.0.
//
// Units. Positions are on the ground, in metres east and south. A facing is in degrees clockwise from east. The
// characters think in ticks of 1/30 s, and whatever they are told takes effect in their next tick.
//
// Errors. A function gives MIEN_OK, or else an error, which mien_error_message explains. A call that fails changes
// nothing and writes to none of its outputs. No pointer may be null unless its function says so.
//
// Handles. A mien_project * or a mien_game * is a number in the shape of a pointer, and points at nothing. One that has
// been freed is refused with MIEN_ERROR_STALE, and so is a character who has been removed.
//
// Ownership. You free projects and games, and nothing else. What you pass in is copied before the call returns. Text and
// bytes that a game gives out are lent: they last until that game next advances or is freed. All text is UTF-8, paths
// too, and ends with a zero byte.
//
// Structs and lists. Later versions may add fields at the end of a struct, so you pass its `size`, which is its sizeof.
// Exactly that many bytes are written, with zeros for any field that the library does not know. For a list you also pass
// its `capacity`. That many items are written at most, and `count` is set to how many there are in all. With a capacity
// of 0 the list may be null.
//
// Threads. Any thread may call any function. Calls on one game take turns, and different games run at once. A game of 256
// or more people shares its ticks among threads that the library starts and keeps, so do not unload it after that.

#ifndef MIEN_H
#define MIEN_H

// Generated from the Rust sources. To renew it: MIEN_BLESS=1 cargo test --workspace --test c header

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The mien_character that stands for none.
#define MIEN_NOBODY 0

// Reduced among more than 100 characters, for those who are over 20 m from a user who has been placed.
#define MIEN_DETAIL_AUTOMATIC 0

// Body language is worked out in every tick.
#define MIEN_DETAIL_FULL 1

// Twice a second in a conversation, and otherwise every two seconds. Poses still move smoothly.
#define MIEN_DETAIL_REDUCED 2

// How a call went. Later versions may add errors.
enum mien_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    MIEN_OK = 0,
    // A pointer is null, and may not be.
    MIEN_ERROR_NULL = 1,
    // The project or game has been freed, or the character has been removed or is of another game.
    MIEN_ERROR_STALE = 2,
    // Some text is not UTF-8.
    MIEN_ERROR_UTF8 = 3,
    // A value is out of range, or the call makes no sense now.
    MIEN_ERROR_INVALID = 4,
    // The project has nothing of that name.
    MIEN_ERROR_UNKNOWN_NAME = 5,
    // A project cannot be read, or has errors.
    MIEN_ERROR_PROJECT = 6,
    // The bytes are no saved game, or are of a newer format.
    MIEN_ERROR_SAVED_GAME = 7,
    // A file or a socket failed.
    MIEN_ERROR_IO = 8,
    // A sense filter has called a game that is in the middle of a call.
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
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum mien_action mien_action;
#else
typedef int32_t mien_action;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The minds of a game's characters.
typedef struct mien_game mien_game;

// A project's files, checked and ready to run. Any number of games can use one, and it may be freed before them.
typedef struct mien_project mien_project;

// Someone in a game. The number means nothing in another process, so put names in a saved game.
typedef uint64_t mien_character;

// What a character is doing: one step of a behaviour. It has one of the four targets at most.
typedef struct {
    // When this changes, drop the old step and start on this one. It holds through saving and restoring.
    uint64_t id;
    mien_action action;
    // Whether it ends by itself when its time is up. The game must finish or fail the others.
    bool is_timed;
    // How long a timed step lasts, or how long to sit.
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
} mien_sighting;

// Says whether a sighting stands. It is called within mien_game_advance, on that call's thread, and must return: no
// exception or longjmp may leave it. Any call that it makes on its own game gives MIEN_ERROR_BUSY.
typedef bool (*mien_sense_filter)(void *context, const mien_sighting *sighting);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, and what to do. It is never null, and lasts until another call fails there.
const char *mien_error_message(void);

// The library's version, such as "0.1.0". It lasts for ever.
const char *mien_version(void);

// Reads the project in a folder. One with errors is refused, and the message has a line for each.
mien_status mien_project_load(const char *folder, mien_project **project);

// The same from `count` files, for a game that packs its assets. Their paths are from the project's folder.
mien_status mien_project_from_files(const char *const *paths,
                                    const char *const *texts,
                                    size_t count,
                                    mien_project **project);

// Gives the problems that do not keep it from running, a line for each. The text lasts until the project is freed.
mien_status mien_project_warnings(const mien_project *project, const char **warnings);

// `project` may be null.
mien_status mien_project_free(mien_project *project);

// Starts a game with nobody in it. The same seed and the same calls give the same decisions.
//
// `scenario` may be null. If not, that scenario gives its walls, zones, facts, situations and timed events, and none of
// its people.
mien_status mien_game_new(const mien_project *project, uint64_t seed, const char *scenario, mien_game **game);

// Lets go of any editor, and waits for any recording that is being written. `game` may be null.
mien_status mien_game_free(mien_game *game);

// Adds someone who is the project's `character`. Their `name` is theirs alone, and seeds their luck. A tick in which
// anyone comes or goes takes several times as long as another, however many do.
mien_status mien_game_add(mien_game *game, const char *name, const char *character, mien_character *added);

// Takes someone out. The others forget them, and drop the goals that were about them.
mien_status mien_game_remove(mien_game *game, mien_character character);

// Gives the player, whom the project's files call `user`. Nobody perceives them until they are placed.
mien_status mien_game_user(mien_game *game, mien_character *user);

// Gives whoever has this name, or MIEN_NOBODY.
mien_status mien_game_find(mien_game *game, const char *name, mien_character *found);

// Lends the name that someone was added with.
mien_status mien_game_name(mien_game *game, mien_character character, const char **name);

// Lists everyone but the user, in the order of their names.
mien_status mien_game_characters(mien_game *game, mien_character *characters, size_t capacity, size_t *count);

// Goes on with another version of the project. Characters keep their feelings, and their place in each machine.
mien_status mien_game_reload(mien_game *game, const mien_project *project);

// Lets a frame of up to an hour pass, and gives how many ticks ran in it. `ticks` may be null. It never waits for an
// editor: while one has the characters paused, it runs none. This ends the life of all that the game has lent.
mien_status mien_game_advance(mien_game *game, double seconds, uint32_t *ticks);

// Gives how many ticks have run in all.
mien_status mien_game_ticks(mien_game *game, uint64_t *ticks);

// Says where someone is, to the millimetre and within 2,000 km of the origin, and which way they face.
mien_status mien_game_place(mien_game *game,
                            mien_character character,
                            double east_m,
                            double south_m,
                            double facing_deg);

// Says whether someone is sitting.
mien_status mien_game_set_seated(mien_game *game, mien_character character, bool is_seated);

// Says how often someone's body language is worked out, as for a character whom the camera is close to. `detail` is one
// of the MIEN_DETAIL_ values. It can change a run, like any other input.
mien_status mien_game_set_detail(mien_game *game, mien_character character, int32_t detail);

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

// Reports that a step is done. If the character has gone on to another, it does nothing.
mien_status mien_game_finish(mien_game *game, mien_character character, uint64_t step_id);

// Reports that a step cannot be done. The character notices the event `failed`, and gives up its goal.
mien_status mien_game_fail(mien_game *game, mien_character character, uint64_t step_id);

// Gives what someone is to do. Before their first tick, and in the tick in which a timed step ends, there is nothing: the
// action is MIEN_ACTION_NONE, and all else is 0 or null.
mien_status mien_game_step(mien_game *game,
                           mien_character character,
                           mien_step *step,
                           size_t size);

// Lends one of the answers that someone's step offers, counted from 0.
mien_status mien_game_choice(mien_game *game, mien_character character, size_t index, const char **choice);

// Gives how someone moves and attends. All of it is 0 before their first tick.
mien_status mien_game_bearing(mien_game *game, mien_character character, mien_bearing *bearing, size_t size);

// Lists the events that characters sent in the last frame.
mien_status mien_game_events(mien_game *game, mien_event *events, size_t size, size_t capacity, size_t *count);

// Lends all that happened in the last frame, as the JSON lines of `mien run --trace`.
mien_status mien_game_trace(mien_game *game, const char **lines);

// Works out an expression for someone, as a watch does: `joy`, `liking(user)`, `at(haggle, agreed)`. True is 1. Before
// their first tick it is 0.
mien_status mien_game_value(mien_game *game, mien_character character, const char *expression, double *value);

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

// Lets the game refuse sightings, as for its own walls or darkness. Whenever a character looks round, which is at
// least every 0.2 s, `filter` is asked about every sense that has someone within its reach and angle. Whoever is not in
// view has no attention either. `context` is yours, may be null, and is only handed to the filter. A null filter lets
// every sighting stand again.
mien_status mien_game_set_sense_filter(mien_game *game, mien_sense_filter filter, void *context);

// Lends all that the characters remember, to put in a saved game. Later versions of Mien can restore it. Saving again
// ends the life of these bytes, as advancing does.
mien_status mien_game_save(mien_game *game, const uint8_t **bytes, size_t *length);

// Goes on from a saved game, exactly as that would have. Its characters, seed and scenario take the place of these. A
// mien_character stays good if someone of its name was saved; find the others by name.
//
// The project may have changed since. What it no longer has is forgotten, and a goal whose state is gone starts again.
mien_status mien_game_restore(mien_game *game, const uint8_t *bytes, size_t length);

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

// Lends why an editor has paused the characters, or gives null while they run. A game may then hold its own world still.
// It must go on calling mien_game_advance, in which it hears from the editor.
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
// could not be written, this is the call that fails.
mien_status mien_game_saved_flight(mien_game *game, const char **path);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MIEN_H */
