using System;
using Mien.Interop;

namespace Mien
{
    /// <summary>
    /// A game's job system. It calls <paramref name="job"/> once with each number below <paramref name="count"/>, in
    /// any order and on any threads, and returns when all are done. Those threads must not call the same game.
    /// </summary>
    public delegate void ParallelFor(int count, Action<int> job);

    /// <summary>How often someone's body language is worked out.</summary>
    public enum Detail
    {
        /// <summary>Reduced among more than 100 characters, for those who are over 20 m from the user.</summary>
        Automatic = Native.MIEN_DETAIL_AUTOMATIC,

        /// <summary>In every tick.</summary>
        Full = Native.MIEN_DETAIL_FULL,

        /// <summary>Twice a second in a conversation, and otherwise every two seconds.</summary>
        Reduced = Native.MIEN_DETAIL_REDUCED,
    }

    /// <summary>Where someone is, for <see cref="Game.PlaceAll"/>.</summary>
    public readonly struct Placement
    {
        /// <summary>Takes the same values as <see cref="Game.Place"/>.</summary>
        public Placement(Character character, Spot spot, double facingDegrees)
        {
            Character = character;
            Spot = spot;
            FacingDegrees = facingDegrees;
        }

        /// <summary>Who it is.</summary>
        public Character Character { get; }

        /// <summary>Where they are.</summary>
        public Spot Spot { get; }

        /// <summary>Clockwise from east.</summary>
        public double FacingDegrees { get; }
    }
}
