using System;
using System.Collections.Generic;
using System.Numerics;

namespace Mien.Unity
{
    /// <summary>
    /// One bone of a rig that stands upright in a T pose or an A pose, in the space of the rig's root.
    /// </summary>
    public readonly struct RestBone
    {
        public RestBone(Vector3 position, Quaternion rotation) => (Position, Rotation) = (position, rotation);

        public Vector3 Position { get; }

        public Quaternion Rotation { get; }
    }

    /// <summary>
    /// Carries Mien's poses over to a humanoid rig, whatever the axes of its bones. Bones are numbered as in
    /// <see cref="Skeleton.Bones"/>. Mien's turns go in as it gives them, and all else is in Unity's axes.
    /// </summary>
    public sealed class Retargeter
    {
        private static readonly string[] Trunk = { "Spine", "Chest", "UpperChest", "Neck", "Head" };
        private static readonly string[] Limbs = { "UpperArm", "LowerArm", "UpperLeg", "LowerLeg" };

        private readonly Quaternion[] _rest;

        /// <summary>The rig's rotations once its limbs hang as Mien's do at rest.</summary>
        private readonly Quaternion[] _hanging;
        private readonly (Quaternion Under, Quaternion Result)[] _overlaid;
        private readonly bool[] _isTrunk;

        /// <summary>Takes null for each bone that the rig lacks.</summary>
        public Retargeter(IReadOnlyList<RestBone?> rig)
        {
            var bones = Skeleton.Bones;
            _rest = new Quaternion[bones.Count];
            _hanging = new Quaternion[bones.Count];
            _overlaid = new (Quaternion, Quaternion)[bones.Count];
            _isTrunk = new bool[bones.Count];
            var swings = new Quaternion[bones.Count];
            for (int bone = 0; bone < bones.Count; bone++)
            {
                int parent = bones[bone].Parent;
                swings[bone] = SwingOf(rig, bone) ?? (parent < 0 ? Quaternion.Identity : swings[parent]);
                _rest[bone] = rig[bone]?.Rotation ?? Quaternion.Identity;
                _hanging[bone] = swings[bone] * _rest[bone];
                _isTrunk[bone] = Array.IndexOf(Trunk, bones[bone].Humanoid) >= 0;
            }
        }

        /// <summary>Whether a bone carries posture and gaze.</summary>
        public bool IsTrunk(int bone) => _isTrunk[bone];

        /// <summary>
        /// Gives each bone's rotation in the space of the rig's root, for a body with no animation of its own.
        /// </summary>
        public void PoseWhole(ReadOnlySpan<Quaternion> turns, Span<Quaternion> rotations)
        {
            for (int bone = 0; bone < _hanging.Length; bone++)
            {
                int parent = Skeleton.Bones[bone].Parent;
                var above = parent < 0 ? Quaternion.Identity : rotations[parent];
                rotations[bone] = above * Coordinates.Mirrored(turns[bone]);
            }
            for (int bone = 0; bone < _hanging.Length; bone++)
            {
                rotations[bone] *= _hanging[bone];
            }
        }

        /// <summary>Lays Mien's turn of a bone over its animated local rotation, and gives the new one.</summary>
        public Quaternion Overlay(int bone, Quaternion local, Quaternion turn)
        {
            // If no animation has written the bone since the last frame, the turns would pile up.
            bool isUntouched = (local - _overlaid[bone].Result).LengthSquared() < 1e-12f;
            var under = isUntouched ? _overlaid[bone].Under : local;
            var inOwnAxes = Quaternion.Inverse(_rest[bone]) * Coordinates.Mirrored(turn) * _rest[bone];
            _overlaid[bone] = (under, Quaternion.Normalize(under * inOwnAxes));
            return _overlaid[bone].Result;
        }

        /// <summary>The turn that points one of the rig's limbs the way that Mien's points at rest.</summary>
        private static Quaternion? SwingOf(IReadOnlyList<RestBone?> rig, int bone)
        {
            var bones = Skeleton.Bones;
            if (!Array.Exists(Limbs, limb => bones[bone].Humanoid.EndsWith(limb, StringComparison.Ordinal)))
            {
                // A foot stands flat at rest however the leg is spread, but a hand goes with its arm.
                bool isFoot = bones[bone].Humanoid.EndsWith("Foot", StringComparison.Ordinal);
                return isFoot ? Quaternion.Identity : null;
            }
            for (int child = bone + 1; child < bones.Count; child++)
            {
                if (bones[child].Parent == bone && rig[bone] is { } start && rig[child] is { } end)
                {
                    var from = Vector3.Normalize(end.Position - start.Position);
                    var to = Vector3.Normalize(Coordinates.Mirrored(bones[child].OffsetMetres));
                    return Quaternion.Normalize(new Quaternion(Vector3.Cross(from, to), 1 + Vector3.Dot(from, to)));
                }
            }
            return null;
        }
    }
}
