using System;
using System.Linq;
using System.Numerics;
using Mien.Unity;
using static Mien.Tests.Assert;

namespace Mien.Tests
{
    /// <summary>The Unity package's axes and poses.</summary>
    internal static class PoseTests
    {
        private static readonly Bone[] Bones = Skeleton.Bones.ToArray();

        public static void AYawLooksTheSameWayAsItsFacing()
        {
            for (float yaw = -180; yaw < 360; yaw += 50)
            {
                // Unity's forward, turned by a yaw.
                var (x, z) = MathF.SinCos(yaw * MathF.PI / 180);
                var ahead = Coordinates.SpotAt(3, 4).Moved(Coordinates.FacingOf(yaw), 1);
                Near(0, Vector3.Distance(new Vector3(3 + x, 7, 4 + z), Coordinates.PositionOf(ahead, 7)));
                Near(yaw, Coordinates.YawOf(Coordinates.FacingOf(yaw)));
            }
        }

        public static void EveryJointIsOneOfUnitysBones() =>
            Equal(19, Bones.Count(bone => Enum.TryParse<UnityEngine.HumanBodyBones>(bone.Humanoid, out _)));

        public static void ARigInATPoseWithAnyAxesTakesTheShapeOfThePose()
        {
            var (rig, turns) = (TPose(), AnyTurns(2));
            var rotations = new Quaternion[Bones.Length];
            new Retargeter(rig).PoseWhole(turns, rotations);
            var ours = new Quaternion[Bones.Length];
            for (int bone = 0; bone < Bones.Length; bone++)
            {
                int parent = Bones[bone].Parent;
                ours[bone] = parent < 0 ? turns[bone] : ours[parent] * turns[bone];
                if (parent >= 0)
                {
                    var (start, end) = (rig[parent]!.Value, rig[bone]!.Value);
                    var local = Vector3.Transform(end.Position - start.Position, Quaternion.Inverse(start.Rotation));
                    var wanted = Vector3.Transform(Bones[bone].OffsetMetres, ours[parent]) * new Vector3(-1, 1, 1);
                    Near(0, Vector3.Distance(wanted, Vector3.Transform(local, rotations[parent])));
                }
            }
        }

        public static void AnOverlaidLookToTheLeftGoesLeftAndDoesNotPileUp()
        {
            var rig = TPose();
            int head = Array.FindIndex(Bones, bone => bone.Humanoid == "Head");
            var (neck, rest) = (rig[Bones[head].Parent]!.Value.Rotation, rig[head]!.Value.Rotation);
            var retargeter = new Retargeter(rig);
            var nose = Vector3.Transform(Vector3.UnitZ, Quaternion.Inverse(rest));
            var toTheLeft = Quaternion.CreateFromAxisAngle(Vector3.UnitY, MathF.PI / 2);
            var local = Quaternion.Inverse(neck) * rest;
            for (int frame = 0; frame < 3; frame++)
            {
                local = retargeter.Overlay(head, local, toTheLeft);
                Near(0, Vector3.Distance(-Vector3.UnitX, Vector3.Transform(nose, neck * local)));
            }
            Equal(4, Enumerable.Range(0, Bones.Length).Count(retargeter.IsTrunk));
        }

        private static Quaternion[] AnyTurns(int seed)
        {
            var random = new Random(seed);
            float Angle() => random.NextSingle() * 6;
            return Bones.Select(_ => Quaternion.CreateFromYawPitchRoll(Angle(), Angle(), Angle())).ToArray();
        }

        /// <summary>In Unity's axes, where the left arm points to -x.</summary>
        private static RestBone?[] TPose()
        {
            var (rig, axes) = (new RestBone?[Bones.Length], AnyTurns(1));
            for (int bone = 0; bone < Bones.Length; bone++)
            {
                var offset = Bones[bone].OffsetMetres * new Vector3(-1, 1, 1);
                offset = Bones[bone].Humanoid switch
                {
                    "LeftLowerArm" or "LeftHand" => -Vector3.UnitX * offset.Length(),
                    "RightLowerArm" or "RightHand" => Vector3.UnitX * offset.Length(),
                    _ => offset,
                };
                var above = Bones[bone].Parent < 0 ? Vector3.Zero : rig[Bones[bone].Parent]!.Value.Position;
                rig[bone] = new RestBone(above + offset, axes[bone]);
            }
            return rig;
        }
    }
}
