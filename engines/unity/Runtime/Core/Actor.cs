using System;

namespace Mien.Unity
{
    /// <summary>Carries out one character's steps with their body.</summary>
    public sealed class Actor
    {
        private const double SlackMetres = 0.1;
        private const double SeatMetres = 0.5;
        private const double LeavingMetres = 15;
        private const int Tries = 8;

        private readonly Random _random;
        private Spot? _goal;
        private double? _facing;
        private double _satSeconds;
        private bool _isSeated;
        private bool _isDone;

        internal Actor(Cast cast, string name, string? characterType, Character character, IBody body)
        {
            (Cast, Name, CharacterType, Character, Body) = (cast, name, characterType, character, body);
            // Strings hash differently in each process.
            int seed = 0;
            foreach (char letter in name)
            {
                seed = unchecked(seed * 31 + letter);
            }
            _random = new Random(seed);
        }

        public Cast Cast { get; }

        public string Name { get; }

        /// <summary>Null for the player.</summary>
        public string? CharacterType { get; }

        public Character Character { get; internal set; }

        public IBody Body { get; }

        public Step Step { get; private set; }

        public Bearing Bearing { get; internal set; }

        public bool IsSeated => _isSeated;

        /// <summary>False once they have been removed from the game.</summary>
        public bool IsPresent { get; internal set; } = true;

        /// <summary>The restored game may have them seated, and has its own steps.</summary>
        internal void Reset()
        {
            (Step, _isSeated) = (default, false);
            Cast.Game.SetSeated(Character, false);
        }

        internal void Begin(in Step step)
        {
            (Step, _goal, _facing, _satSeconds, _isDone) = (step, null, null, 0, false);
            if (step.Action == StepAction.Face && step.Target.IsNone)
            {
                _facing = _random.NextDouble() * 360;
            }
            Body.OnStep(step);
            if (step.Action == StepAction.Game && IsPresent)
            {
                bool isTaken = false;
                try
                {
                    isTaken = Body.OnAction(new GameAction(this, step));
                }
                finally
                {
                    // A handler that throws must not leave them waiting for ever.
                    if (!isTaken && IsPresent)
                    {
                        Cast.Game.UseStandIn(Character, step.Id);
                    }
                }
            }
        }

        internal void Update(double seconds)
        {
            if (_isDone || Step.IsTimed || Step.Action is StepAction.None or StepAction.Game)
            {
                var toward = _isDone || _isSeated ? null : Locate();
                Body.Stand(toward is { } spot && spot != Body.Spot ? Body.Spot.FacingTo(spot) : _facing, seconds);
                return;
            }
            switch (Step.Action)
            {
                case StepAction.GoTo:
                    EndOn(WalkTo(Locate(), Step.DistanceMetres));
                    break;
                case StepAction.GoAway or StepAction.Wander:
                    EndOn(WalkTo(_goal ??= PickGoal(Step.DistanceMetres), 0));
                    break;
                case StepAction.Sit:
                    Sit(seconds);
                    break;
                case StepAction.Leave:
                    if (WalkTo(_goal ??= PickGoal(LeavingMetres), 0) != WalkState.Walking)
                    {
                        Body.Stand(null, seconds);
                        Cast.Remove(this);
                        Body.OnLeft();
                    }
                    break;
                default:
                    EndOn(WalkState.Blocked);
                    break;
            }
        }

        private void Sit(double seconds)
        {
            if (_satSeconds == 0)
            {
                var state = Step.Target.IsNone ? WalkState.Arrived : WalkTo(Locate(), SeatMetres);
                if (state != WalkState.Arrived)
                {
                    EndOn(state);
                    return;
                }
                SetSeated(true);
            }
            Body.Stand(null, seconds);
            _satSeconds += seconds;
            if (_satSeconds >= Step.Seconds)
            {
                EndOn(WalkState.Arrived);
            }
        }

        private WalkState WalkTo(Spot? goal, double withinMetres)
        {
            if (goal is not { } spot)
            {
                return WalkState.Blocked;
            }
            if (Body.Spot.DistanceTo(spot) <= withinMetres + SlackMetres)
            {
                return WalkState.Arrived;
            }
            SetSeated(false);
            return Body.Walk(spot, Bearing.MetresPerSecond);
        }

        private void EndOn(WalkState state)
        {
            _isDone = state != WalkState.Walking;
            if (state == WalkState.Arrived)
            {
                Cast.Game.Finish(Character, Step.Id);
            }
            else if (state == WalkState.Blocked)
            {
                Cast.Game.Fail(Character, Step.Id);
            }
        }

        private void SetSeated(bool isSeated)
        {
            if (_isSeated != isSeated)
            {
                _isSeated = isSeated;
                Cast.Game.SetSeated(Character, isSeated);
            }
        }

        /// <summary>Where the step's target is now. A group is nowhere.</summary>
        private Spot? Locate() => Step.Target switch
        {
            { Character: { } other } => Cast.Find(other)?.Body.Spot,
            { Place: { } place } => _goal ??= Cast.FindPlace(this, place),
            var other => other.Spot,
        };

        private Spot? PickGoal(double metres)
        {
            var from = Step.Action == StepAction.GoAway ? Locate() : null;
            for (int tried = 0; tried < Tries; tried++)
            {
                // Straight away at first, and then ever further to either side.
                double side = (tried % 2 == 0 ? 1 : -1) * ((tried + 1) / 2) * 30;
                double facing = from?.FacingTo(Body.Spot) + side ?? _random.NextDouble() * 360;
                double reach = Step.Action == StepAction.Wander ? metres * Math.Sqrt(_random.NextDouble()) : metres;
                if (Body.Reachable(Body.Spot.Moved(facing, reach)) is { } spot)
                {
                    return spot;
                }
            }
            return null;
        }
    }
}
