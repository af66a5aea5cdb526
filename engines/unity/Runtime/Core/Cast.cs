using System;
using System.Collections.Generic;

namespace Mien.Unity
{
    /// <summary>
    /// Runs a game's frames for the bodies that have joined it. Their handlers may add and remove anyone.
    /// </summary>
    public sealed class Cast
    {
        private readonly List<Actor> _actors = new();
        private readonly List<Actor> _thisFrame = new();
        private readonly List<Line> _lines = new();
        private readonly List<SentEvent> _events = new();
        private readonly Dictionary<Character, Actor> _byCharacter = new();
        private readonly Action<Exception> _report;
        private Placement[] _placements = Array.Empty<Placement>();
        private Character[] _characters = Array.Empty<Character>();
        private Step[] _steps = Array.Empty<Step>();

        /// <summary>What a body or a handler throws is reported, so that the others still get their frame.</summary>
        public Cast(Game game, Action<Exception> report) => (Game, _report) = (game, report);

        /// <summary>Every event that is sent, with or without an actor.</summary>
        public event Action<SentEvent>? EventSent;

        public Game Game { get; }

        public IReadOnlyList<Actor> Actors => _actors;

        /// <summary>The game's own nearest place of a name or tag. Where it has none, the scenario's is used.</summary>
        public Func<Spot, string, Spot?>? PlaceFinder { get; set; }

        internal int Restores { get; private set; }

        public Actor? Find(Character character) => _byCharacter.TryGetValue(character, out var actor) ? actor : null;

        /// <summary>
        /// Gives a body to whoever has this name and has none, as after a restore, or else to a new character.
        /// </summary>
        public Actor Add(string name, string characterType, IBody body)
        {
            var known = Game.Find(name);
            bool isFree = known is { } it && it != Game.User && Find(it) == null;
            return Join(name, characterType, isFree ? known!.Value : Game.Add(name, characterType), body);
        }

        public Actor AddPlayer(IBody body) => Find(Game.User) == null
            ? Join(Game.GetName(Game.User), null, Game.User, body)
            : throw new InvalidOperationException("There is a player already. Mark only one character as the player.");

        /// <summary>The player stays in the game, where they were last.</summary>
        public void Remove(Actor actor)
        {
            if (actor.IsPresent)
            {
                actor.IsPresent = false;
                _actors.Remove(actor);
                _byCharacter.Remove(actor.Character);
                if (actor.CharacterType != null)
                {
                    Game.Remove(actor.Character);
                }
            }
        }

        /// <summary>
        /// Restores a saved game, and matches the bodies to it by name. One who was not saved starts afresh. A saved
        /// character with no body waits for one of their name.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> saved)
        {
            Game.Restore(saved);
            Restores++;
            _byCharacter.Clear();
            foreach (var actor in _actors)
            {
                actor.Character = Game.Find(actor.Name) ?? Game.Add(actor.Name, actor.CharacterType!);
                _byCharacter.Add(actor.Character, actor);
                actor.Reset();
            }
        }

        /// <summary>
        /// Runs one frame, and gives how much time has passed for the bodies. That is less while an editor has the
        /// characters paused.
        /// </summary>
        public double Update(double seconds)
        {
            _thisFrame.Clear();
            foreach (var actor in _actors)
            {
                _thisFrame.Add(actor);
            }
            PlaceEveryone();
            int ticks = Game.Advance(seconds);
            double passed = Game.PauseReason == null ? seconds : ticks * Game.TickSeconds;
            Read();
            int restores = Restores;
            Announce();
            for (int index = 0; index < _thisFrame.Count && restores == Restores; index++)
            {
                Drive(_thisFrame[index], _steps[index], passed);
            }
            return passed;
        }

        internal Spot? FindPlace(Actor actor, string place) =>
            PlaceFinder?.Invoke(actor.Body.Spot, place) ?? Game.FindPlace(actor.Character, place);

        private Actor Join(string name, string? characterType, Character character, IBody body)
        {
            var actor = new Actor(this, name, characterType, character, body);
            _actors.Add(actor);
            _byCharacter.Add(character, actor);
            return actor;
        }

        private void PlaceEveryone()
        {
            if (_placements.Length < _thisFrame.Count)
            {
                int room = 2 * _thisFrame.Count;
                (_placements, _characters, _steps) = (new Placement[room], new Character[room], new Step[room]);
            }
            for (int index = 0; index < _thisFrame.Count; index++)
            {
                var actor = _thisFrame[index];
                _characters[index] = actor.Character;
                _placements[index] = new Placement(actor.Character, actor.Body.Spot, actor.Body.FacingDegrees);
            }
            Game.PlaceAll(_placements.AsSpan(0, _thisFrame.Count));
        }

        /// <summary>
        /// Copies all that the frame has brought before any handler runs, since one may call the same methods.
        /// </summary>
        private void Read()
        {
            var characters = _characters.AsSpan(0, _thisFrame.Count);
            Game.GetSteps(characters).CopyTo(_steps);
            var bearings = Game.GetBearings(characters);
            for (int index = 0; index < bearings.Length; index++)
            {
                _thisFrame[index].Bearing = bearings[index];
            }
            _lines.Clear();
            foreach (var line in Game.GetLines())
            {
                _lines.Add(line);
            }
            _events.Clear();
            foreach (var sent in Game.GetEvents())
            {
                _events.Add(sent);
            }
        }

        private void Announce()
        {
            foreach (var line in _lines)
            {
                try
                {
                    Find(line.Speaker)?.Body.OnLine(line);
                }
                catch (Exception thrown)
                {
                    _report(thrown);
                }
            }
            foreach (var sent in _events)
            {
                try
                {
                    EventSent?.Invoke(sent);
                    (sent.Actor is { } actor ? Find(actor) : null)?.Body.OnEvent(sent);
                }
                catch (Exception thrown)
                {
                    _report(thrown);
                }
            }
        }

        private void Drive(Actor actor, in Step step, double seconds)
        {
            if (actor.CharacterType == null)
            {
                return;
            }
            try
            {
                if (actor.IsPresent && step.Id != actor.Step.Id)
                {
                    actor.Begin(step);
                }
                if (actor.IsPresent && seconds > 0)
                {
                    actor.Update(seconds);
                }
            }
            catch (Exception thrown)
            {
                _report(thrown);
            }
        }
    }
}
