namespace Mien.Unity
{
    /// <summary>How a walk is going.</summary>
    public enum WalkState
    {
        Walking,

        /// <summary>The body is as near to the goal as the ground allows.</summary>
        Arrived,

        /// <summary>There is no way there.</summary>
        Blocked,
    }

    /// <summary>What an engine does for one character.</summary>
    public interface IBody
    {
        Spot Spot { get; }

        double FacingDegrees { get; }

        /// <summary>Called in every frame of a walk. The goal may move.</summary>
        WalkState Walk(Spot goal, double metresPerSecond);

        /// <summary>Called in every other frame, with a way to turn if there is one.</summary>
        void Stand(double? facingDegrees, double seconds);

        /// <summary>A spot near this one that the body can walk to, if there is any.</summary>
        Spot? Reachable(Spot wish);

        void OnStep(in Step started);

        /// <summary>Gives whether the game has taken the action on. If not, its stand-in runs.</summary>
        bool OnAction(GameAction action);

        void OnLine(in Line line);

        void OnEvent(in SentEvent sent);

        /// <summary>They have walked out of the scene, and are no longer in the game.</summary>
        void OnLeft();
    }
}
