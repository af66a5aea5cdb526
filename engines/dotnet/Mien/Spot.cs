using System;

namespace Mien
{
    /// <summary>A point on the ground, in metres.</summary>
    public readonly struct Spot : IEquatable<Spot>
    {
        /// <summary>From metres east and south.</summary>
        public Spot(double east, double south) => (East, South) = (east, south);

        /// <summary>Metres east of the origin.</summary>
        public double East { get; }

        /// <summary>Metres south of the origin.</summary>
        public double South { get; }

        /// <summary>Whether they are the same point.</summary>
        public static bool operator ==(Spot left, Spot right) => left.Equals(right);

        /// <summary>Whether they are different points.</summary>
        public static bool operator !=(Spot left, Spot right) => !left.Equals(right);

        /// <summary>In metres.</summary>
        public double DistanceTo(Spot other)
        {
            double east = other.East - East, south = other.South - South;
            return Math.Sqrt(east * east + south * south);
        }

        /// <summary>The facing that looks at another spot, in degrees clockwise from east.</summary>
        public double FacingTo(Spot other) => Math.Atan2(other.South - South, other.East - East) * 180 / Math.PI;

        /// <summary>The spot that is so many metres along a facing.</summary>
        public Spot Moved(double facingDegrees, double metres)
        {
            double radians = facingDegrees * Math.PI / 180;
            return new Spot(East + Math.Cos(radians) * metres, South + Math.Sin(radians) * metres);
        }

        /// <inheritdoc/>
        public bool Equals(Spot other) => East.Equals(other.East) && South.Equals(other.South);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Spot other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(East, South);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({East}, {South})");

        internal static unsafe Spot? IfAny(byte has, double* metres) =>
            has == 0 ? null : new Spot(metres[0], metres[1]);

        internal unsafe void CopyTo(double* metres) => (metres[0], metres[1]) = (East, South);
    }
}
