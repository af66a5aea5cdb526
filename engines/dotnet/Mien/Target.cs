namespace Mien
{
    /// <summary>Whom or what something is toward: one of four at most. The <c>default</c> is no target.</summary>
    public readonly struct Target
    {
        internal Target(Character? character, string? place, string? group, Spot? spot) =>
            (Character, Place, Group, Spot) = (character, place, group, spot);

        /// <summary>Another character, or the user.</summary>
        public Character? Character { get; }

        /// <summary>The name or tag of a place. The game picks the nearest.</summary>
        public string? Place { get; }

        /// <summary>The name of a group.</summary>
        public string? Group { get; }

        /// <summary>A point on the ground, such as one of a path, or where someone was last seen.</summary>
        public Spot? Spot { get; }

        /// <summary>Whether it is none of the four.</summary>
        public bool IsNone => Character == null && Place == null && Group == null && Spot == null;

        /// <summary>Toward someone.</summary>
        public static Target Of(Character character) => new(character, null, null, null);

        /// <summary>Toward a point on the ground.</summary>
        public static Target Of(Spot spot) => new(null, null, null, spot);

        /// <summary>Toward a place, by its name or tag.</summary>
        public static Target OfPlace(string place) => new(null, place, null, null);

        /// <summary>Toward a group.</summary>
        public static Target OfGroup(string group) => new(null, null, group, null);
    }
}
