using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    // The editor's way in, and the flight recorder.
    public sealed unsafe partial class Game
    {
        /// <summary>Whether an editor is attached, as of the last frame.</summary>
        public bool IsAttached
        {
            get
            {
                using var call = Begin();
                byte result;
                Check(mien_game_is_attached(_handle, &result));
                return result != 0;
            }
        }

        /// <summary>
        /// Why an editor has paused the characters, or null while they run. Move your world only by the ticks that
        /// <see cref="Advance"/> then gives, and go on calling that with the real frame time.
        /// </summary>
        public string? PauseReason
        {
            get
            {
                using var call = Begin();
                byte* result;
                Check(mien_game_paused(_handle, &result));
                return _texts.GetIfAny(result);
            }
        }

        /// <summary>
        /// Lets a Mien editor of the same user, on the same machine, attach to this game under a name. This opens a
        /// port on the loopback interface: leave it out of a game that you ship.
        /// </summary>
        public void Listen(string name)
        {
            using var call = Begin();
            Check(mien_game_listen(_handle, call.Text(name)));
        }

        /// <summary>Closes the port, and lets go of any editor.</summary>
        public void StopListening()
        {
            using var call = Begin();
            Check(mien_game_stop_listening(_handle));
        }

        /// <summary>
        /// From now on, keeps at least the last so many seconds, up to an hour. With 0 it keeps none.
        /// </summary>
        public void KeepFlight(double seconds)
        {
            using var call = Begin();
            Check(mien_game_keep_flight(_handle, seconds));
        }

        /// <summary>Writes what is kept as a <c>.mienrec</c> file, which the editor opens without the game.</summary>
        public void SaveFlight(string path)
        {
            using var call = Begin();
            Check(mien_game_save_flight(_handle, call.Text(path)));
        }

        /// <summary>Does the same once, on another thread, when an expression becomes true for any character.</summary>
        public void SaveFlightWhen(string expression, string path)
        {
            using var call = Begin();
            Check(mien_game_save_flight_when(_handle, call.Text(expression), call.Text(path)));
        }

        /// <summary>
        /// The path that a condition has saved, once that is done and only once. It throws if the file could not be
        /// written, or a stream has stopped.
        /// </summary>
        public string? TakeSavedFlight()
        {
            using var call = Begin();
            byte* result;
            Check(mien_game_saved_flight(_handle, &result));
            return _texts.GetIfAny(result);
        }

        /// <summary>
        /// From now on, writes every tick to a <c>.mienrec</c> file, which opens even if the game crashes.
        /// </summary>
        public void StreamFlight(string path)
        {
            using var call = Begin();
            Check(mien_game_stream_flight(_handle, call.Text(path)));
        }

        /// <summary>Ends the stream, as disposing of the game does too.</summary>
        public void StopStreamingFlight()
        {
            using var call = Begin();
            Check(mien_game_stop_streaming_flight(_handle));
        }
    }
}
