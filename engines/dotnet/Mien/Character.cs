using System;

namespace Mien
{
    /// <summary>
    /// Someone in a <see cref="Game"/>. Once they are removed it is stale, and every call refuses it. It means nothing
    /// in another process, so put names in a saved game.
    /// </summary>
    public readonly struct Character : IEquatable<Character>
    {
        // The bulk calls pass a span of these as the library's own numbers, so this is the only field.
        internal readonly ulong Bits;

        internal Character(ulong bits) => Bits = bits;

        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(Character left, Character right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Character left, Character right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Character other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Character other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => $"Character {Bits:x}";

        internal static Character? IfAny(ulong bits) => bits == 0 ? null : new Character(bits);

        /// <summary>The library reads 0 as nobody, which a <c>default</c> character must not pass for.</summary>
        internal static ulong BitsOf(Character? character) => character switch
        {
            null => 0,
            { Bits: 0 } => ulong.MaxValue,
            { Bits: var bits } => bits,
        };
    }
}
