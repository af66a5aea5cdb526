using System;
using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    /// <summary>
    /// The minds of a game's characters. In each frame, say where everyone is, <see cref="Advance"/>, and carry out
    /// each character's <see cref="Step"/>. Any thread may call, and calls take turns. A span that a method gives is
    /// good until that method is called again.
    /// </summary>
    public sealed unsafe partial class Game : IDisposable
    {
        /// <summary>How long a tick is.</summary>
        public const double TickSeconds = 1.0 / 30;

        private readonly GameHandle _handle;
        private readonly TextCache _texts = new();
        private readonly Callbacks _callbacks;
        private Character[] _characters = Array.Empty<Character>();

        /// <summary>
        /// Starts a game with nobody in it. The same seed and the same calls give the same decisions. A scenario gives
        /// its walls, zones, paths, facts, situations and timed events, and none of its people.
        /// </summary>
        public Game(Project project, ulong seed, string? scenario = null)
        {
            using var call = default(CallScope);
            IntPtr game;
            Check(mien_game_new(project.Handle, seed, call.Text(scenario), &game));
            _handle = new GameHandle(game);
            _callbacks = new Callbacks(_texts);
        }

        /// <summary>The native library's version, such as 0.1.0.</summary>
        public static string LibraryVersion => TextCache.Decode(mien_version());

        /// <summary>
        /// The player, whom the project's files call <c>user</c>. Nobody perceives them until they are placed.
        /// </summary>
        public Character User
        {
            get
            {
                using var call = Begin();
                ulong result;
                Check(mien_game_user(_handle, &result));
                return new Character(result);
            }
        }

        /// <summary>How many ticks have run in all.</summary>
        public ulong Ticks
        {
            get
            {
                using var call = Begin();
                ulong result;
                Check(mien_game_ticks(_handle, &result));
                return result;
            }
        }

        /// <summary>
        /// Adds someone who uses one of the project's character files. Their name is theirs alone, and seeds their
        /// luck. Until they are placed they perceive nobody, and nobody perceives them.
        /// </summary>
        public Character Add(string name, string characterType)
        {
            using var call = Begin();
            ulong result;
            Check(mien_game_add(_handle, call.Text(name), call.Text(characterType), &result));
            return new Character(result);
        }

        /// <summary>Takes someone out. The others forget them, and drop the goals that were about them.</summary>
        public void Remove(Character character)
        {
            using var call = Begin();
            Check(mien_game_remove(_handle, character.Bits));
        }

        /// <summary>Whoever has this name.</summary>
        public Character? Find(string name)
        {
            using var call = Begin();
            ulong result;
            Check(mien_game_find(_handle, call.Text(name), &result));
            return Character.IfAny(result);
        }

        /// <summary>The name that someone was added with.</summary>
        public string GetName(Character character)
        {
            using var call = Begin();
            byte* result;
            Check(mien_game_name(_handle, character.Bits, &result));
            return _texts.Get(result);
        }

        /// <summary>The name of someone's character file. The user has none.</summary>
        public string? GetCharacterType(Character character)
        {
            using var call = Begin();
            byte* result;
            Check(mien_game_character_type(_handle, character.Bits, &result));
            return _texts.GetIfAny(result);
        }

        /// <summary>Everyone but the user, in the order of their names.</summary>
        public ReadOnlySpan<Character> GetCharacters()
        {
            using var call = Begin();
            nuint count;
            Check(mien_game_characters(_handle, null, 0, &count));
            var characters = Room(ref _characters, count);
            fixed (Character* first = characters)
            {
                Check(mien_game_characters(_handle, (ulong*)first, count, &count));
            }
            return characters;
        }

        /// <summary>
        /// Goes on with another version of the project. Characters keep their feelings, and their place in each
        /// machine. A version that lacks someone's character file is refused.
        /// </summary>
        public void Reload(Project project)
        {
            using var call = Begin();
            Check(mien_game_reload(_handle, project.Handle));
        }

        /// <summary>
        /// Lets a frame of up to an hour pass, and gives how many ticks ran in it. While an editor has the characters
        /// paused, it runs only the ticks that the editor steps. If a filter or a job system throws, the frame ends
        /// without it, and this then throws the same exception.
        /// </summary>
        public int Advance(double seconds)
        {
            using var call = Begin();
            return _callbacks.Advance(_handle, seconds);
        }

        /// <summary>
        /// Shares each tick among threads of Mien's own, once there are 256 people. A new game does this.
        /// </summary>
        public void UseOwnThreads() => SetThreads(MIEN_THREADS_OWN, IntPtr.Zero, null);

        /// <summary>Runs each tick on the thread that calls <see cref="Advance"/>, and no other.</summary>
        public void UseCallerThread() => SetThreads(MIEN_THREADS_CALLER, IntPtr.Zero, null);

        /// <summary>
        /// Shares each tick through the game's own job system. The characters decide the same on any threads.
        /// </summary>
        public void UseJobs(ParallelFor parallelFor) => SetThreads(
            MIEN_THREADS_GAME,
            Callbacks.JobsEntry,
            parallelFor ?? throw new ArgumentNullException(nameof(parallelFor)));

        /// <summary>Lets go of any editor, and waits for any recording that is being written.</summary>
        public void Dispose()
        {
            using var call = Begin();
            _handle.Dispose();
        }

        private static Span<T> Room<T>(ref T[] buffer, nuint count)
        {
            if ((int)count > buffer.Length)
            {
                buffer = new T[Math.Max(2 * (int)count, 16)];
            }
            return buffer.AsSpan(0, (int)count);
        }

        private CallScope Begin() => new(_handle);

        private void SetThreads(int threads, IntPtr entry, ParallelFor? parallelFor)
        {
            using var call = Begin();
            Check(mien_game_set_threads(_handle, threads, entry, null));
            _callbacks.ParallelFor = parallelFor;
        }
    }
}
