using System;

namespace Mien.Example
{
    /// <summary>A tiny game: one guard who walks in straight lines, and the player as a thief.</summary>
    internal sealed class Yard : ISenseFilter, IDisposable
    {
        private const double FrameSeconds = 1.0 / 60;
        private const string GuardName = "Brand";

        private readonly string _folder;
        private Game _game;
        private Character _guard;
        private Spot? _thief;
        private Spot _wanderGoal;

        public Yard(string folder)
        {
            _folder = folder;
            _game = NewGame();
            _guard = _game.Add(GuardName, "guard");
            _game.SetFact(null, "trespassing", 1);
        }

        public Spot Guard { get; private set; } = new(20, 14);

        public double GuardFacing { get; private set; }

        public Step Step { get; private set; }

        public double Seconds { get; private set; }

        public bool IsThiefHidden { get; set; }

        public bool IsThiefCaught { get; private set; }

        public bool IsRunningAtThief => Step.Action == StepAction.GoTo && Step.Target.Character == _game.User;

        public int Grabs { get; private set; }

        public bool Allows(in Sighting sighting) => sighting.ThroughWalls || !IsThiefHidden;

        public bool Allows(in SpotSighting sighting) => true;

        public bool IsAt(string state) => _game.Evaluate(_guard, $"at(watch, {state})") != 0;

        public void MakeNoise(Spot spot) => _game.SendEventAt("noise", spot);

        public void ShowThief(Spot spot) => (_thief, IsThiefHidden) = (spot, false);

        public void Wait(string what, Func<bool> isDone, double withinSeconds = 30)
        {
            double end = Seconds + withinSeconds;
            do
            {
                if (Seconds > end)
                {
                    throw new TimeoutException($"The guard has not done this in {withinSeconds} s: {what}.");
                }
                RunFrame();
            }
            while (!isDone());
            Console.WriteLine($"{Seconds,5:F1} s  The guard {what}.");
        }

        public void SaveAndLoad()
        {
            byte[] saved = _game.Save();
            _game.Dispose();
            _game = NewGame();
            _game.Restore(saved);
            _guard = _game.Find(GuardName) ?? throw new InvalidOperationException("The guard was not saved.");
            Step = default;
        }

        public void Reload()
        {
            using var project = Project.Load(_folder);
            _game.Reload(project);
        }

        public void Dispose() => _game.Dispose();

        private Game NewGame()
        {
            using var project = Project.Load(_folder);
            var game = new Game(project, seed: 1, scenario: "yard");
            game.SetSenseFilter(this);
            return game;
        }

        private void RunFrame()
        {
            _game.Place(_guard, Guard, GuardFacing);
            if (_thief is { } thief)
            {
                _game.Place(_game.User, thief, 0);
            }
            _game.Advance(FrameSeconds);
            Seconds += FrameSeconds;

            foreach (var line in _game.GetLines())
            {
                Console.WriteLine($"{Seconds,5:F1} s  {_game.GetName(line.Speaker)}: {line.Text}");
            }
            foreach (var sent in _game.GetEvents())
            {
                IsThiefCaught |= sent.Name == "caught" && sent.Target == _game.User;
            }
            var step = _game.GetStep(_guard);
            bool isNew = step.Id != Step.Id;
            Step = step;
            if (isNew)
            {
                Begin();
            }
            Move();
        }

        private void Begin()
        {
            if (Step.Action == StepAction.Wander)
            {
                _wanderGoal = Guard.Moved(GuardFacing + 120, Step.DistanceMetres / 2);
            }
            else if (Step.GameAction == "arrest")
            {
                // The thief slips out of the first grab, however firm, and out of a later one only if it is weak.
                double grip = _game.GetArguments(_guard)[0].Number;
                _game.Finish(_guard, Step.Id, ++Grabs > 1 && grip > 20 ? "held" : "slipped");
            }
        }

        private void Move()
        {
            var (goal, withinMetres) = Step.Action == StepAction.Wander
                ? (_wanderGoal, 0)
                : (Step.Target.Character == _game.User ? _thief : Step.Target.Spot, Step.DistanceMetres);
            if (goal is not { } spot)
            {
                return;
            }
            GuardFacing = Guard.FacingTo(spot);
            if (Step.Action is not (StepAction.GoTo or StepAction.Wander))
            {
                return;
            }
            if (Guard.DistanceTo(spot) > withinMetres + 0.1)
            {
                Guard = Guard.Moved(GuardFacing, _game.GetBearing(_guard).MetresPerSecond * FrameSeconds);
            }
            else
            {
                _game.Finish(_guard, Step.Id);
            }
        }
    }
}
