using System;
using UnityEngine;
using UnityEngine.Events;

namespace Mien.Unity
{
    /// <summary>Runs the minds of a scene's <see cref="MienCharacter"/> components.</summary>
    [AddComponentMenu("Mien/Mien World"), DefaultExecutionOrder(-100), DisallowMultipleComponent]
    public sealed class MienWorld : MonoBehaviour, ISenseFilter
    {
        [SerializeField] private MienProject? _project;

        [Tooltip("A scenario that lends its places, paths and walls. It may be empty.")]
        [SerializeField] private string _scenario = "";

        [SerializeField] private int _seed = 1;

        [Tooltip("The layers that block sight.")]
        [SerializeField] private LayerMask _sightBlockers = 1;

        [Tooltip("Lets Mien's editor attach, in Unity's editor and in development builds.")]
        [SerializeField] private bool _allowEditor = true;

        [Tooltip("While Mien's editor has the characters paused, time passes only as it steps them.")]
        [SerializeField] private bool _pauseWithEditor = true;

        [SerializeField] private UnityEvent<MienCharacter, string> _lineSpoken = new();
        [SerializeField] private UnityEvent<SentEvent> _eventSent = new();

        private readonly RaycastHit[] _hits = new RaycastHit[16];
        private Cast? _cast;
        private float? _timeScaleBeforePause;

        public MienProject? Project => _project;

        public UnityEvent<MienCharacter, string> LineSpoken => _lineSpoken;

        public UnityEvent<SentEvent> EventSent => _eventSent;

        /// <summary>The bodies. The game starts when this is first read.</summary>
        public Cast Cast => _cast ??= StartGame();

        /// <summary>For all that the components do not do themselves. Restore through <see cref="Cast"/>.</summary>
        public Game Game => Cast.Game;

        public MienCharacter? Find(Character? character) =>
            character is { } someone ? Cast.Find(someone)?.Body as MienCharacter : null;

        /// <summary>Sends an event at a position, such as a noise.</summary>
        public void SendEventAt(string eventName, Vector3 position, double strength = 1) =>
            Game.SendEventAt(eventName, Coordinates.SpotAt(position.x, position.z), null, strength);

        bool ISenseFilter.Allows(in Sighting sighting)
        {
            var other = Find(sighting.Other);
            return other is null || sighting.ThroughWalls || IsClear(Find(sighting.Observer), other.Eyes, other);
        }

        bool ISenseFilter.Allows(in SpotSighting sighting)
        {
            var observer = Find(sighting.Observer);
            return observer is null
                || sighting.ThroughWalls
                || IsClear(observer, Coordinates.PositionOf(sighting.Spot, observer.Eyes.y).ToUnity(), null);
        }

        private bool IsClear(MienCharacter? observer, Vector3 to, MienCharacter? other)
        {
            if (observer is null)
            {
                return true;
            }
            var ray = to - observer.Eyes;
            int count = Physics.RaycastNonAlloc(
                observer.Eyes, ray, _hits, ray.magnitude, _sightBlockers, QueryTriggerInteraction.Ignore);
            for (int index = 0; index < count; index++)
            {
                var hit = _hits[index].transform;
                if (!hit.IsChildOf(observer.transform) && (other is null || !hit.IsChildOf(other.transform)))
                {
                    return false;
                }
            }
            return true;
        }

        private Cast StartGame()
        {
            if (_project == null)
            {
                throw new InvalidOperationException($"{name} has no project. Give it a Mien Project asset.");
            }
            using var project = _project.Load();
            var game = new Game(project, unchecked((ulong)_seed), _scenario.Length == 0 ? null : _scenario);
            if (project.GetWarnings() is { Length: > 0 } warnings)
            {
                Debug.LogWarning(warnings, _project);
            }
            game.SetSenseFilter(this);
            if (_allowEditor && Debug.isDebugBuild)
            {
                Try(() => game.Listen(Application.productName));
            }
            _project.Changed += Reload;
            var cast = new Cast(game, thrown => Debug.LogException(thrown, this));
            cast.EventSent += sent => _eventSent.Invoke(sent);
            return cast;
        }

        /// <summary>A version with errors is refused, and the last one goes on.</summary>
        private void Reload() => Try(() =>
        {
            using var project = _project!.Load();
            Game.Reload(project);
        });

        private void Try(Action call)
        {
            try
            {
                call();
            }
            catch (MienException refusal)
            {
                Debug.LogError(refusal.Message, this);
            }
        }

        private void Update()
        {
            if (_cast == null)
            {
                return;
            }
            // A paused game must go on hearing from the editor, and steps only when it is given time.
            double passed = _cast.Update(_timeScaleBeforePause == null ? Time.deltaTime : Time.unscaledDeltaTime);
            if (_pauseWithEditor && Game.PauseReason != null)
            {
                _timeScaleBeforePause ??= Time.timeScale;
                Time.timeScale = Math.Min((float)passed / Math.Max(Time.unscaledDeltaTime, 1e-4f), 100);
            }
            else
            {
                EndPause();
            }
        }

        private void EndPause()
        {
            if (_timeScaleBeforePause is { } scale)
            {
                (Time.timeScale, _timeScaleBeforePause) = (scale, null);
            }
        }

        private void OnDisable() => EndPause();

        private void OnDestroy()
        {
            if (_cast != null)
            {
                _project!.Changed -= Reload;
                while (_cast.Actors.Count > 0)
                {
                    _cast.Remove(_cast.Actors[_cast.Actors.Count - 1]);
                }
                _cast.Game.Dispose();
            }
        }
    }
}
