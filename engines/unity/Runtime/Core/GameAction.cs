using System;
using System.Collections.Generic;

namespace Mien.Unity
{
    /// <summary>One of the contract's actions, which the game must finish or fail, at once or later.</summary>
    public sealed class GameAction
    {
        private readonly Actor _actor;
        private readonly ulong _stepId;
        private readonly int _restores;
        private readonly Argument[] _arguments;

        internal GameAction(Actor actor, in Step step)
        {
            (_actor, _stepId, _restores) = (actor, step.Id, actor.Cast.Restores);
            _arguments = actor.Cast.Game.GetArguments(actor.Character).ToArray();
            Name = step.GameAction ?? "";
            Target = step.Target;
        }

        public string Name { get; }

        public Target Target { get; }

        public IReadOnlyList<Argument> Arguments => _arguments;

        /// <summary>Whether the character is still at it. If not, finishing or failing it does nothing.</summary>
        public bool IsCurrent => _actor.IsPresent && _actor.Step.Id == _stepId && _actor.Cast.Restores == _restores;

        public Argument this[string name]
        {
            get
            {
                int index = Array.FindIndex(_arguments, argument => argument.Name == name);
                return index >= 0
                    ? _arguments[index]
                    : throw new KeyNotFoundException($"The action {Name} has no argument {name}. See mien.json.");
            }
        }

        public void Finish(string? result = null)
        {
            if (IsCurrent)
            {
                _actor.Cast.Game.Finish(_actor.Character, _stepId, result);
            }
        }

        public void Fail(string? result = null)
        {
            if (IsCurrent)
            {
                _actor.Cast.Game.Fail(_actor.Character, _stepId, result);
            }
        }
    }
}
