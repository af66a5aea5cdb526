using Mien.Interop;

namespace Mien
{
    /// <summary>
    /// Lets a game refuse what Mien's cones would perceive, as for its own walls or darkness. It is asked within
    /// <see cref="Game.Advance"/>, on that call's thread, and cannot call its own game.
    /// </summary>
    public interface ISenseFilter
    {
        /// <summary>Asked whenever a character looks round, which is at least every 0.2 s.</summary>
        bool Allows(in Sighting sighting);

        /// <summary>
        /// Asked when an event happens at a spot, and at each look round for a thing that has yet to be noticed.
        /// </summary>
        bool Allows(in SpotSighting sighting);
    }

    /// <summary>Someone who is within the reach and angle of another's sense.</summary>
    public readonly struct Sighting
    {
        internal unsafe Sighting(mien_sighting sighting, TextCache texts)
        {
            Observer = new Character(sighting.observer);
            Other = new Character(sighting.other);
            Sense = texts.Get(sighting.sense);
            ThroughWalls = sighting.through_walls != 0;
        }

        /// <summary>Whose sense it is.</summary>
        public Character Observer { get; }

        /// <summary>Whom it would perceive.</summary>
        public Character Other { get; }

        /// <summary><c>view</c>, <c>attention</c>, or one that the project declares.</summary>
        public string Sense { get; }

        /// <summary>Whether the project lets that sense pass through walls, so that it needs no ray.</summary>
        public bool ThroughWalls { get; }
    }

    /// <summary>A thing, or the spot of an event, that is within the reach and angle of someone's sense.</summary>
    public readonly struct SpotSighting
    {
        internal unsafe SpotSighting(mien_spot_sighting sighting, TextCache texts)
        {
            Observer = new Character(sighting.observer);
            Spot = new Spot(sighting.position_m[0], sighting.position_m[1]);
            Sense = texts.Get(sighting.sense);
            ThroughWalls = sighting.through_walls != 0;
        }

        /// <summary>Whose sense it is.</summary>
        public Character Observer { get; }

        /// <summary>Where it is.</summary>
        public Spot Spot { get; }

        /// <summary><c>view</c>, <c>attention</c>, or one that the project declares.</summary>
        public string Sense { get; }

        /// <summary>Whether the project lets that sense pass through walls, so that it needs no ray.</summary>
        public bool ThroughWalls { get; }
    }

    /// <summary>Someone whom a character perceives, as the game has worked it out.</summary>
    public readonly struct Percept
    {
        /// <summary>At full strength and on the same level, unless you say otherwise.</summary>
        public Percept(Character other, string sense, double strength = 1, double heightMetres = 0)
        {
            Other = other;
            Sense = sense;
            Strength = strength;
            HeightMetres = heightMetres;
        }

        /// <summary>Who is perceived.</summary>
        public Character Other { get; }

        /// <summary><c>view</c>, <c>attention</c>, or one that the project declares.</summary>
        public string Sense { get; }

        /// <summary>From 0 to 1. Expressions read the greatest as <c>clarity</c>.</summary>
        public double Strength { get; }

        /// <summary>How far they are above the observer. Expressions read it as <c>elevation</c>.</summary>
        public double HeightMetres { get; }
    }

    /// <summary>One of a game's walls, as seen from above.</summary>
    public readonly struct Wall
    {
        /// <summary>A wall between two points.</summary>
        public Wall(Spot from, Spot to)
        {
            From = from;
            To = to;
        }

        /// <summary>One end.</summary>
        public Spot From { get; }

        /// <summary>The other end.</summary>
        public Spot To { get; }
    }
}
