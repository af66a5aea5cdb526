using UnityEngine;
using UnityEngine.AI;

namespace Mien.Unity
{
    /// <summary>Walks a <see cref="NavMeshAgent"/>.</summary>
    internal sealed class AgentWalker
    {
        /// <summary>How far a goal moves before a new path is worth finding.</summary>
        private const double RepathMetres = 0.3;

        /// <summary>How far from the mesh a goal may be, such as the middle of a well.</summary>
        private const float SnapMetres = 3;

        private readonly NavMeshAgent _agent;
        private readonly NavMeshPath _path = new();
        private Spot? _goal;

        public AgentWalker(NavMeshAgent agent) => _agent = agent;

        public float Speed => _agent.velocity.magnitude;

        private bool IsReady => _agent.isActiveAndEnabled && _agent.isOnNavMesh;

        public WalkState Walk(Spot goal, float height, double metresPerSecond)
        {
            if (!IsReady)
            {
                return WalkState.Blocked;
            }
            _agent.speed = (float)metresPerSecond;
            if (_goal is not { } last || last.DistanceTo(goal) > RepathMetres)
            {
                _goal = goal;
                bool isAsked = Snap(goal, height) is { } end && _agent.SetDestination(end);
                return isAsked ? WalkState.Walking : WalkState.Blocked;
            }
            if (_agent.pathPending || _agent.remainingDistance > _agent.stoppingDistance + 0.05f)
            {
                return WalkState.Walking;
            }
            return _agent.pathStatus == NavMeshPathStatus.PathComplete ? WalkState.Arrived : WalkState.Blocked;
        }

        public void Stop()
        {
            if (_goal != null && IsReady)
            {
                _agent.ResetPath();
            }
            _goal = null;
        }

        public Spot? Reachable(Spot wish, float height) =>
            IsReady
            && Snap(wish, height) is { } end
            && _agent.CalculatePath(end, _path)
            && _path.status == NavMeshPathStatus.PathComplete
                ? Coordinates.SpotAt(end.x, end.z)
                : null;

        private Vector3? Snap(Spot spot, float height)
        {
            var position = Coordinates.PositionOf(spot, height).ToUnity();
            return NavMesh.SamplePosition(position, out var hit, SnapMetres, _agent.areaMask) ? hit.position : null;
        }
    }
}
