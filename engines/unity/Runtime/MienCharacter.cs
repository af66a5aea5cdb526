using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.AI;
using UnityEngine.Events;

namespace Mien.Unity
{
    /// <summary>
    /// Gives a game object a mind. It walks with its <see cref="NavMeshAgent"/>, and moves its <see cref="Animator"/>.
    /// </summary>
    [AddComponentMenu("Mien/Mien Character"), DisallowMultipleComponent]
    public sealed class MienCharacter : MonoBehaviour, IBody
    {
        private const float TurnDegreesPerSecond = 270;

        [Tooltip("If it is empty, the scene's is found.")]
        [SerializeField] private MienWorld? _world;

        [Tooltip("The player is perceived, and is moved by your own scripts.")]
        [SerializeField] private bool _isPlayer;

        [Tooltip("Theirs alone. Saved games know them by it. If it is empty, the game object's name is used.")]
        [SerializeField] private string _characterName = "";

        [SerializeField, HideInInspector] private string _characterType = "";
        [SerializeField, HideInInspector] private List<TraitOverride> _traits = new();
        [SerializeField] private float _eyeHeight = 1.6f;
        [SerializeField] private Posing _posing = Posing.Overlay;

        [Tooltip("An action that is not listed here uses its stand-in.")]
        [SerializeField] private List<ActionHandler> _actions = new();

        [SerializeField] private UnityEvent<string> _lineSpoken = new();
        [SerializeField] private UnityEvent<SentEvent> _eventSent = new();
        [SerializeField] private UnityEvent<Step> _stepStarted = new();
        [SerializeField] private UnityEvent _left = new();

        private Actor? _actor;
        private AgentWalker? _walker;
        private AnimatorDriver? _animator;
        private HumanoidPoser? _poser;
        private Renderer[] _renderers = Array.Empty<Renderer>();
        private byte[]? _whileDisabled;
        private bool _hasStarted;

        public MienWorld? World => _world != null ? _world : FindAnyObjectByType<MienWorld>();

        /// <summary>Null before <c>Start</c>, and while this is disabled.</summary>
        public Actor? Actor => _actor is { IsPresent: true } ? _actor : null;

        public bool IsPlayer { get => _isPlayer; set => _isPlayer = value; }

        /// <summary>Set this, the type and the traits before <c>Start</c>.</summary>
        public string CharacterName
        {
            get => _characterName.Length > 0 ? _characterName : name;
            set => _characterName = value;
        }

        public string CharacterType { get => _characterType; set => _characterType = value; }

        /// <summary>The traits that differ from the character file's.</summary>
        public List<TraitOverride> Traits => _traits;

        public UnityEvent<string> LineSpoken => _lineSpoken;

        public UnityEvent<SentEvent> EventSent => _eventSent;

        public UnityEvent<Step> StepStarted => _stepStarted;

        /// <summary>They have walked out of the scene. The game object is then deactivated.</summary>
        public UnityEvent Left => _left;

        public Vector3 Eyes => transform.position + new Vector3(0, _eyeHeight, 0);

        public Spot Spot => Coordinates.SpotAt(transform.position.x, transform.position.z);

        public double FacingDegrees => Coordinates.FacingOf(transform.eulerAngles.y);

        /// <summary>Takes on one of the contract's actions, which the handler must finish or fail.</summary>
        public void Handle(string action, UnityAction<GameAction> handler)
        {
            var added = new ActionHandler(action);
            added.Started.AddListener(handler);
            _actions.Add(added);
        }

        WalkState IBody.Walk(Spot goal, double metresPerSecond) =>
            _walker?.Walk(goal, transform.position.y, metresPerSecond) ?? WalkState.Blocked;

        void IBody.Stand(double? facingDegrees, double seconds)
        {
            _walker?.Stop();
            if (facingDegrees is { } facing)
            {
                var wanted = Quaternion.Euler(0, Coordinates.YawOf(facing), 0);
                float most = TurnDegreesPerSecond * (float)seconds;
                transform.rotation = Quaternion.RotateTowards(transform.rotation, wanted, most);
            }
        }

        Spot? IBody.Reachable(Spot wish) => _walker?.Reachable(wish, transform.position.y);

        void IBody.OnStep(in Step started)
        {
            _walker?.Stop();
            _animator?.Play(started.Animation ?? started.GameAction);
            _stepStarted.Invoke(started);
        }

        bool IBody.OnAction(GameAction action)
        {
            var handlers = _actions.FindAll(handler => handler.Action == action.Name);
            handlers.ForEach(handler => handler.Started.Invoke(action));
            return handlers.Count > 0;
        }

        void IBody.OnLine(in Line line)
        {
            _lineSpoken.Invoke(line.Text);
            _world!.LineSpoken.Invoke(this, line.Text);
        }

        void IBody.OnEvent(in SentEvent sent) => _eventSent.Invoke(sent);

        void IBody.OnLeft()
        {
            _left.Invoke();
            gameObject.SetActive(false);
        }

        // Start comes before the Animator's first frame, so the bones are still at rest.
        private void Start()
        {
            _world = World;
            if (_world == null)
            {
                throw new InvalidOperationException($"{name} has no world. Add a Mien World to the scene.");
            }
            var animator = GetComponentInChildren<Animator>();
            if (!_isPlayer && animator != null)
            {
                _animator = new AnimatorDriver(animator);
                _poser = animator.isHuman ? new HumanoidPoser(animator) : null;
                _renderers = animator.GetComponentsInChildren<Renderer>();
            }
            if (TryGetComponent(out NavMeshAgent agent))
            {
                _walker = new AgentWalker(agent);
            }
            else if (!_isPlayer)
            {
                Debug.LogWarning($"{name} cannot walk, so every walk will fail. Add a Nav Mesh Agent.", this);
            }
            _hasStarted = true;
            Join();
        }

        private void OnEnable()
        {
            if (_hasStarted && _world != null)
            {
                Join();
            }
        }

        private void Join()
        {
            var cast = _world!.Cast;
            if (_isPlayer)
            {
                _actor = cast.AddPlayer(this);
                return;
            }
            if (_whileDisabled != null && cast.Game.Find(CharacterName) == null)
            {
                cast.Game.RestoreCharacter(_whileDisabled);
            }
            bool isNew = cast.Game.Find(CharacterName) == null;
            (_actor, _whileDisabled) = (cast.Add(CharacterName, _characterType, this), null);
            if (isNew)
            {
                _traits.ForEach(trait => cast.Game.SetTrait(_actor.Character, trait.Name, trait.Value));
            }
        }

        private void OnDisable()
        {
            if (Actor is { } actor)
            {
                _whileDisabled = _isPlayer ? null : actor.Cast.Game.SaveCharacter(actor.Character);
                _walker?.Stop();
                actor.Cast.Remove(actor);
            }
        }

        private void LateUpdate()
        {
            if (Actor is not { } actor)
            {
                return;
            }
            _animator?.Update(actor, _walker?.Speed ?? 0);
            if (_posing != Posing.None && Array.Exists(_renderers, static it => it != null && it.isVisible))
            {
                _poser?.Apply(actor, _posing);
            }
        }
    }
}
