using System.Collections.Generic;
using UnityEngine;

namespace Mien.Unity
{
    /// <summary>Sets those of Mien's parameters that an <see cref="Animator"/> has.</summary>
    internal sealed class AnimatorDriver
    {
        private readonly Animator _animator;
        private readonly Dictionary<string, AnimatorControllerParameter> _parameters = new();
        private string? _playing;

        public AnimatorDriver(Animator animator)
        {
            _animator = animator;
            foreach (var parameter in animator.parameters)
            {
                _parameters[parameter.name] = parameter;
            }
        }

        public void Play(string? animation)
        {
            Set(_playing, 0);
            Set(animation, 1);
            _playing = animation;
        }

        public void Update(Actor actor, float speed)
        {
            if (_parameters.Count == 0)
            {
                return;
            }
            Set("speed", speed);
            Set("animation_speed", (float)actor.Bearing.AnimationSpeed);
            Set("is_talking", actor.Bearing.IsTalking ? 1 : 0);
            Set("is_seated", actor.IsSeated ? 1 : 0);
            foreach (var weight in actor.Cast.Game.GetWeights(actor.Character))
            {
                Set(weight.Name, (float)weight.Value);
            }
        }

        private void Set(string? name, float value)
        {
            if (name == null || !_parameters.TryGetValue(name, out var parameter))
            {
                return;
            }
            switch (parameter.type)
            {
                case AnimatorControllerParameterType.Float:
                    _animator.SetFloat(parameter.nameHash, value);
                    break;
                case AnimatorControllerParameterType.Bool:
                    _animator.SetBool(parameter.nameHash, value > 0.5f);
                    break;
                case AnimatorControllerParameterType.Trigger when value > 0.5f:
                    _animator.SetTrigger(parameter.nameHash);
                    break;
                default:
                    break;
            }
        }
    }
}
