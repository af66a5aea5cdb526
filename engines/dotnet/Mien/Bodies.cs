using System.Collections.Generic;
using System.Numerics;
using Mien.Interop;

namespace Mien
{
    /// <summary>A joint of the <see cref="Skeleton"/>.</summary>
    public readonly struct Bone
    {
        internal unsafe Bone(mien_bone bone)
        {
            Name = TextCache.Decode(bone.name);
            Humanoid = TextCache.Decode(bone.humanoid);
            Parent = bone.parent;
            OffsetMetres = new Vector3(bone.offset_m[0], bone.offset_m[1], bone.offset_m[2]);
        }

        /// <summary>Such as <c>left_forearm</c>.</summary>
        public string Name { get; }

        /// <summary>Its name in the standard humanoid of VRM, Godot and Unity, such as <c>LeftLowerArm</c>.</summary>
        public string Humanoid { get; }

        /// <summary>Its parent's place in the skeleton, which is earlier than its own. It is -1 for the hips.</summary>
        public int Parent { get; }

        /// <summary>From its parent or, for the hips, from the ground.</summary>
        public Vector3 OffsetMetres { get; }
    }

    /// <summary>All of a body but its joints' turns. Each part of the face is from 0 to 1.</summary>
    public readonly struct BodyPose
    {
        internal unsafe BodyPose(mien_pose pose)
        {
            ShiftMetres = new Vector3(pose.shift_m[0], pose.shift_m[1], pose.shift_m[2]);
            EyesRadians = new Vector2(pose.eyes_rad[0], pose.eyes_rad[1]);
            LeftGrip = pose.grips[0];
            RightGrip = pose.grips[1];
            Smile = pose.smile;
            Frown = pose.frown;
            BrowsUp = pose.brows_up;
            MouthOpen = pose.mouth_open;
            EyesClosed = pose.eyes_closed;
        }

        /// <summary>How far the hips are from their place at rest.</summary>
        public Vector3 ShiftMetres { get; }

        /// <summary>How far the eyes are turned in the head: to the figure's left, and up.</summary>
        public Vector2 EyesRadians { get; }

        /// <summary>From an open hand at 0 to a fist at 1.</summary>
        public float LeftGrip { get; }

        /// <summary>From an open hand at 0 to a fist at 1.</summary>
        public float RightGrip { get; }

        /// <summary>The corners of the mouth up.</summary>
        public float Smile { get; }

        /// <summary>Brows down and together, and the corners of the mouth down.</summary>
        public float Frown { get; }

        /// <summary>Brows raised.</summary>
        public float BrowsUp { get; }

        /// <summary>It moves with speech.</summary>
        public float MouthOpen { get; }

        /// <summary>It includes blinking.</summary>
        public float EyesClosed { get; }
    }

    /// <summary>
    /// The figure that a pose turns, which is 1.72 m tall. In its own space, +x is to its left, +y is up, and +z is
    /// ahead. At rest no joint is turned, and the arms and legs hang straight down.
    /// </summary>
    public static class Skeleton
    {
        /// <summary>Its joints. Later versions may add more at the end.</summary>
        public static IReadOnlyList<Bone> Bones { get; } = Read();

        private static unsafe Bone[] Read()
        {
            using var call = default(CallScope);
            nuint size = CallScope.SizeOf<mien_bone>(), count;
            CallScope.Check(Native.mien_skeleton(null, size, 0, &count));
            var lent = call.Allocate<mien_bone>(count);
            CallScope.Check(Native.mien_skeleton(lent, size, count, &count));
            var bones = new Bone[count];
            for (int index = 0; index < bones.Length; index++)
            {
                bones[index] = new Bone(lent[index]);
            }
            return bones;
        }
    }
}
