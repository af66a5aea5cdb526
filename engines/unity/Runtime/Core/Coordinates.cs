using System.Numerics;

namespace Mien.Unity
{
    /// <summary>
    /// Between Mien's axes and Unity's, in which +x is east, +z is north, and a body's +x is to its right.
    /// </summary>
    public static class Coordinates
    {
        public static Spot SpotAt(float x, float z) => new(x, -z);

        public static Vector3 PositionOf(Spot spot, float height) => new((float)spot.East, height, (float)-spot.South);

        public static double FacingOf(float yawDegrees) => yawDegrees - 90.0;

        public static float YawOf(double facingDegrees) => (float)(facingDegrees + 90);

        /// <summary>An offset in a body's own space, in the other handedness.</summary>
        public static Vector3 Mirrored(Vector3 offset) => new(-offset.X, offset.Y, offset.Z);

        /// <summary>A turn in a body's own space, in the other handedness.</summary>
        public static Quaternion Mirrored(Quaternion turn) => new(turn.X, -turn.Y, -turn.Z, turn.W);
    }
}
