using System;
using System.Linq;
using UnityEngine;

namespace Mien.Unity
{
    /// <summary>How much of a humanoid Mien moves.</summary>
    public enum Posing
    {
        None,

        /// <summary>Posture and gaze, over the Animator's own animation.</summary>
        Overlay,

        /// <summary>The whole body, with walking and gestures.</summary>
        Whole,
    }

    /// <summary>Turns the bones of a humanoid, which must be at rest when this is made.</summary>
    internal sealed class HumanoidPoser
    {
        private readonly Transform _root;
        private readonly Transform?[] _bones;
        private readonly Retargeter _retargeter;
        private readonly Vector3 _hipsAtRest;
        private readonly System.Numerics.Quaternion[] _turns = new System.Numerics.Quaternion[Skeleton.Bones.Count];
        private readonly System.Numerics.Quaternion[] _posed = new System.Numerics.Quaternion[Skeleton.Bones.Count];

        public HumanoidPoser(Animator animator)
        {
            _root = animator.transform;
            Transform? Find(Bone bone) =>
                Enum.TryParse(bone.Humanoid, out HumanBodyBones known) ? animator.GetBoneTransform(known) : null;
            _bones = Skeleton.Bones.Select(Find).ToArray();
            var rig = _bones.Select(RestOf).ToArray();
            _retargeter = new Retargeter(rig);
            _hipsAtRest = rig[0].GetValueOrDefault().Position.ToUnity();
        }

        public void Apply(Actor actor, Posing posing)
        {
            var pose = actor.Cast.Game.GetSmoothPose(actor.Character, _turns);
            if (posing == Posing.Whole)
            {
                _retargeter.PoseWhole(_turns, _posed);
                float scale = _hipsAtRest.y / Skeleton.Bones[0].OffsetMetres.Y;
                var shift = (Coordinates.Mirrored(pose.ShiftMetres) * scale).ToUnity();
                _bones[0]!.position = _root.TransformPoint(_hipsAtRest + shift);
            }
            for (int index = 0; index < _bones.Length; index++)
            {
                var bone = _bones[index];
                if (bone != null && posing == Posing.Whole)
                {
                    bone.rotation = _root.rotation * _posed[index].ToUnity();
                }
                else if (bone != null && _retargeter.IsTrunk(index))
                {
                    var animated = bone.localRotation.ToNumerics();
                    bone.localRotation = _retargeter.Overlay(index, animated, _turns[index]).ToUnity();
                }
            }
        }

        private RestBone? RestOf(Transform? bone) => bone == null
            ? null
            : new RestBone(
                _root.InverseTransformPoint(bone.position).ToNumerics(),
                (Quaternion.Inverse(_root.rotation) * bone.rotation).ToNumerics());
    }
}
