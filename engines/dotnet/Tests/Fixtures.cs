using System;
using System.Linq;
using System.Text;

namespace Mien.Tests
{
    internal static class Fixtures
    {
        public const string Manifest = @"{'format': 1,
            'facts': {'debt': {'scope': 'pair'}, 'heard': {'scope': 'character'}},
            'senses': {'hearing': {'reach': 20, 'through_walls': true}},
            'events': {'noise': {'sense': 'hearing'}, 'knock': {}},
            'game': {'events': ['noise'], 'actions': {'open_door': {
                'arguments': {'force': 2, 'key': 'iron'}, 'results': {'opened': 0, 'locked': 1}, 'seconds': 1}}}}";

        private static readonly (string Path, string Text)[] Files =
        {
            ("citizen.character.json", "{'format': 1, 'standing_goals': ['listen']}"),
            ("park.scenario.json", "{'format': 1, 'objects': {'bench': {'at': [5, 5], 'size': [2, 1]}}}"),
            ("listen.goal.json", "{'format': 1, 'machine': 'listen'}"),
            ("listen.machine.json", @"{'format': 1, 'start': 'a', 'states': {'a': {}}, 'transitions': {'hear':
                {'from': 'a', 'to': 'a', 'on': 'noise',
                    'do': [{'type': 'add', 'fact': 'heard', 'value': 'strength'}]}}}"),
            ("enter.goal.json", "{'format': 1, 'machine': 'enter'}"),
            ("enter.machine.json", @"{'format': 1, 'start': 'a',
                'states': {'a': {}, 'b': {}, 'inside': {}, 'outside': {}, 'cursing': {}}, 'transitions': {
                'try': {'from': 'a', 'to': 'b',
                    'do': [{'type': 'action', 'action': 'open_door', 'with': {'key': 'clé'}}]},
                'go in': {'from': 'b', 'to': 'inside', 'when': 'result(open_door, opened)'},
                'wait': {'from': 'b', 'to': 'outside', 'when': 'result(open_door, locked)'},
                'curse': {'from': 'a', 'to': 'cursing', 'on': 'failed', 'when': 'result(open_door, locked)'}}}"),
            ("come.behaviour.json", @"{'format': 1, 'steps': [{'type': 'go_to', 'distance': 1},
                {'type': 'emit', 'event': 'knock'}, {'type': 'say', 'lines': ['Voilà.'], 'seconds': 1}]}"),
            ("flee.behaviour.json", "{'format': 1, 'steps': [{'type': 'go_away', 'distance': 4}]}"),
            ("roam.behaviour.json", "{'format': 1, 'steps': [{'type': 'wander', 'distance': 4}]}"),
            ("rest.behaviour.json", "{'format': 1, 'steps': [{'type': 'sit', 'on': 'bench', 'seconds': 3}]}"),
            ("quit.behaviour.json", "{'format': 1, 'steps': [{'type': 'leave'}]}"),
        };

        public static Project Small(string manifest = Manifest) => Project.FromFiles(Files
            .Append((Path: "mien.json", Text: manifest))
            .Select(file => (file.Path, Encoding.UTF8.GetBytes(file.Text.Replace('\'', '"')))));

        /// <summary>The tests run in the repository's root.</summary>
        public static Game Shipped(string project, string? scenario = null)
        {
            using var loaded = Project.Load($"projects/{project}");
            return new Game(loaded, 1, scenario);
        }

        public static Game Empty()
        {
            using var project = Small();
            return new Game(project, 1);
        }

        /// <summary>Zoë faces the user, after her first tick.</summary>
        public static Game WithZoe(out Character zoe)
        {
            var game = Empty();
            zoe = game.Add("Zoë", "citizen");
            game.Place(zoe, new Spot(0, 0), 0);
            game.Place(game.User, new Spot(2, 0), 180);
            game.Advance(Game.TickSeconds);
            return game;
        }
    }

    internal sealed class Filter : ISenseFilter
    {
        public Func<Sighting, bool> People { get; set; } = _ => true;

        public Func<SpotSighting, bool> Spots { get; set; } = _ => true;

        public bool Allows(in Sighting sighting) => People(sighting);

        public bool Allows(in SpotSighting sighting) => Spots(sighting);
    }
}
