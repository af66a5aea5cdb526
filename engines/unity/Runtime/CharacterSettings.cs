using System;
using UnityEngine;
using UnityEngine.Events;

namespace Mien.Unity
{
    /// <summary>One character's own value of a trait, from 0 to 100.</summary>
    [Serializable]
    public sealed class TraitOverride
    {
        [SerializeField] private string _name;
        [SerializeField] private float _value;

        public TraitOverride(string name, float value) => (_name, _value) = (name, value);

        public string Name => _name;

        public float Value => _value;
    }

    /// <summary>Who carries out one of the contract's actions.</summary>
    [Serializable]
    public sealed class ActionHandler
    {
        [SerializeField] private string _action;
        [SerializeField] private UnityEvent<GameAction> _started = new();

        public ActionHandler(string action) => _action = action;

        public string Action => _action;

        public UnityEvent<GameAction> Started => _started;
    }
}
