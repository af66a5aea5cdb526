using System;
using Mien.Interop;
using static Mien.Interop.CallScope;
using static Mien.Interop.Native;

namespace Mien
{
    // Saved games and saved characters. Later versions of Mien can restore both.
    public sealed unsafe partial class Game
    {
        /// <summary>All that the characters remember, to put in a saved game.</summary>
        public byte[] Save()
        {
            using var call = Begin();
            byte* bytes;
            nuint length;
            Check(mien_game_save(_handle, &bytes, &length));
            return new ReadOnlySpan<byte>(bytes, checked((int)length)).ToArray();
        }

        /// <summary>
        /// All that one character is and remembers, and all that the others remember of them. Save them just before you
        /// remove them.
        /// </summary>
        public byte[] SaveCharacter(Character character)
        {
            using var call = Begin();
            byte* bytes;
            nuint length;
            Check(mien_game_save_character(_handle, character.Bits, &bytes, &length));
            return new ReadOnlySpan<byte>(bytes, checked((int)length)).ToArray();
        }

        /// <summary>
        /// Goes on from a saved game, whose characters, seed and scenario replace these. A <see cref="Character"/>
        /// stays good if someone of its name was saved; find the others by name.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> saved)
        {
            using var call = Begin();
            fixed (byte* bytes = saved)
            {
                Check(mien_game_restore(_handle, bytes, (nuint)saved.Length));
            }
        }

        /// <summary>Brings back a saved character, whose name must be free, to this game or another.</summary>
        public Character RestoreCharacter(ReadOnlySpan<byte> saved)
        {
            using var call = Begin();
            ulong restored;
            fixed (byte* bytes = saved)
            {
                Check(mien_game_restore_character(_handle, bytes, (nuint)saved.Length, &restored));
            }
            return new Character(restored);
        }

        /// <summary>
        /// What the last restore of the game or of a character could not carry over, each as a sentence.
        /// </summary>
        public string[] GetLosses()
        {
            using var call = Begin();
            nuint count;
            Check(mien_game_losses(_handle, null, 0, &count));
            var losses = call.Pointers(count);
            Check(mien_game_losses(_handle, losses, count, &count));
            return TextCache.DecodeAll(losses, count);
        }
    }
}
