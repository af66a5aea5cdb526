using System;
using Mien.Unity;

namespace Mien.Tests
{
    /// <summary>Walks in straight lines, anywhere west of a fence.</summary>
    internal sealed class FakeBody : IBody
    {
        public const double FrameSeconds = 1.0 / 60;

        public Spot Spot { get; set; }

        public double FacingDegrees { get; private set; }

        public double FenceEast { get; set; } = 100;

        public Action<GameAction>? Handler { get; set; }

        public string? LastLine { get; private set; }

        public string? LastEvent { get; private set; }

        public bool HasLeft { get; private set; }

        public WalkState Walk(Spot goal, double metresPerSecond)
        {
            FacingDegrees = Spot.FacingTo(goal);
            Spot = Spot.Moved(FacingDegrees, metresPerSecond * FrameSeconds);
            return Spot.East > FenceEast ? WalkState.Blocked : WalkState.Walking;
        }

        public void Stand(double? facingDegrees, double seconds) => FacingDegrees = facingDegrees ?? FacingDegrees;

        public Spot? Reachable(Spot wish) => wish.East > FenceEast ? null : wish;

        public void OnStep(in Step started) { }

        public bool OnAction(GameAction action)
        {
            Handler?.Invoke(action);
            return Handler != null;
        }

        public void OnLine(in Line line) => LastLine = line.Text;

        public void OnEvent(in SentEvent sent) => LastEvent = sent.Name;

        public void OnLeft() => HasLeft = true;
    }
}
