using UnityEngine;

namespace Mien.Unity
{
    /// <summary>Between two types for the same numbers. <see cref="Coordinates"/> changes axes.</summary>
    internal static class Conversions
    {
        public static Vector3 ToUnity(this System.Numerics.Vector3 it) => new(it.X, it.Y, it.Z);

        public static Quaternion ToUnity(this System.Numerics.Quaternion it) => new(it.X, it.Y, it.Z, it.W);

        public static System.Numerics.Vector3 ToNumerics(this Vector3 it) => new(it.x, it.y, it.z);

        public static System.Numerics.Quaternion ToNumerics(this Quaternion it) => new(it.x, it.y, it.z, it.w);
    }
}
