using System;
using System.IO;
using System.Linq;
using System.Numerics;
using static Mien.Tests.Assert;

namespace Mien.Tests
{
    internal static class GameTests
    {
        public static void AProjectListsItsNames()
        {
            using var first = Project.Load("projects/nightwatch");
            using var project = first.WithFolder("elsewhere");
            Equal("guard thief", string.Join(' ', project.GetCharacters()));
            Equal("held slipped", string.Join(' ', project.GetResults(project.GetActions().Single())));
            Equal(("yard", "patrol"), (project.GetScenarios().Single(), project.GetBehaviours().Single()));
            That(project.GetGoals().Contains("watch") && project.GetEvents().Contains("noise"));
            That(project.GetPlaces().Contains("decoy") && project.GetSenses().Contains("hearing"));
            That(project.GetTraits().Contains("openness"));
            Equal(50, project.GetTrait("guard", "openness"));
            Equal(typeof(Game).Assembly.GetName().Version!.ToString(3), Game.LibraryVersion);
            using var misspelt = Fixtures.Small(Fixtures.Manifest.Replace("'format': 1,", "'format': 1, 'wether': 1,"));
            That(misspelt.GetWarnings().Contains("wether"));
        }

        public static void WrongCallsThrowAndSayWhy()
        {
            using var game = Fixtures.WithZoe(out var zoe);
            That(Throws<MienException>(() => game.Add("Bo", "citizn")).Message.Contains("Did you mean \"citizen\"?"));
            Refused(Status.Project, () => Project.Load("projects/none"));
            Refused(Status.Null, () => game.Find(null!));
            Refused(Status.Invalid, () => game.Advance(double.NaN));
            Refused(Status.Invalid, () => game.Answer(zoe, -1));
            Refused(Status.Invalid, () => game.SetDetail(zoe, (Detail)9));
            Refused(Status.SavedGame, () => game.Restore(default));
            Refused(Status.Stale, () => game.SendEvent("knock", default(Character)));
            Throws<ArgumentException>(() => game.Add("B\0o", "citizen"));
            Throws<ArgumentException>(() => game.Add("B\ud800", "citizen"));
            var expression = game.Compile("heard");
            expression.Dispose();
            Throws<ObjectDisposedException>(() => game.Evaluate(zoe, expression));
            game.Remove(zoe);
            Refused(Status.Stale, () => game.GetSteps(new[] { game.User, zoe }));
            game.Dispose();
            Throws<ObjectDisposedException>(() => game.Advance(1));
        }

        public static void WhatIsNotDisposedIsFreedByTheCollector()
        {
            using var game = Fixtures.Empty();
            // The library holds 4,096 at most.
            for (int round = 0; round < 3; round++)
            {
                That(Enumerable.Range(0, 2000).All(_ => game.Compile("heard") != null));
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }

        public static void AnActionHasItsArgumentsAndEndsWithAResult()
        {
            var ends = new (string State, Action<Game, Character, ulong> End)[]
            {
                ("inside", (game, who, id) => game.Finish(who, id, "opened")),
                ("cursing", (game, who, id) => game.Fail(who, id, "locked")),
                ("outside", (game, who, id) => game.UseStandIn(who, id)),
            };
            foreach (var (state, end) in ends)
            {
                using var game = Fixtures.WithZoe(out var zoe);
                game.TakeGoal(zoe, "enter");
                game.Advance(2);
                var step = game.GetSteps(game.GetChangedSteps())[0];
                Equal((StepAction.Game, "open_door", false), (step.Action, step.GameAction, step.IsTimed));
                var arguments = game.GetArguments(zoe).ToArray().Select(it => $"{it.Name}={it.Text}/{it.Number}");
                Equal("force=/2 key=clé/0", string.Join(' ', arguments));
                end(game, zoe, step.Id);
                game.Advance(2);
                Equal(1, game.Evaluate(zoe, $"at(enter, {state})"));
                game.DropGoal(zoe, "enter");
                game.Advance(0.1);
                Equal(0, game.Evaluate(zoe, "has_goal(enter)"));
            }
        }

        public static void AScriptDirectsSomeone()
        {
            using var game = Fixtures.WithZoe(out var zoe);
            game.Suspend(zoe);
            That(game.IsSuspended(zoe));
            foreach (var target in new[] { Target.Of(new Spot(3, 4)), Target.OfPlace("bench"), Target.Of(game.User) })
            {
                game.Perform(zoe, "come", target);
                game.Advance(0.1);
                Equal(target, game.GetStep(zoe).Target);
            }
            game.Finish(zoe, game.GetStep(zoe).Id);
            game.SetFeeling(zoe, "liking", game.User, 7);
            game.SetPairFact(zoe, game.User, "debt", 12);
            game.SetTrait(zoe, "introversion", 9);
            game.Resume(zoe);
            game.Advance(0.1);
            var (line, sent) = (game.GetLines()[0], game.GetEvents()[0]);
            Equal((zoe, "Voilà.", "Voilà."), (line.Speaker, line.Text, game.GetBearing(zoe).Line));
            Equal(("knock", zoe, game.User, 1.0), (sent.Name, sent.Actor!.Value, sent.Target!.Value, sent.Strength));
            Near(7, game.Evaluate(zoe, "liking(user)"), 0.1);
            Equal((12.0, 91.0), (game.Evaluate(zoe, "debt(user)"), game.Evaluate(zoe, "extraversion")));
        }

        public static void PerceptsAndFiltersDecideWhatIsPerceived()
        {
            using var game = Fixtures.WithZoe(out var zoe);
            double After(string expression)
            {
                game.Advance(0.5);
                return game.Evaluate(zoe, expression);
            }
            Equal(1, After("user_in_view"));
            game.SetSenseFilter(new Filter
            {
                People = it => it.Observer != zoe || it.ThroughWalls,
                Spots = it => it.Spot == new Spot(5, 6) && it.Sense == "hearing",
            });
            Equal(0, After("user_in_view"));
            game.SendEventAt("noise", new Spot(5, 6), strength: 3);
            game.SendEventAt("noise", new Spot(6, 5), strength: 10);
            Equal(3, After("heard"));
            game.PlaceThing("clock", "noise", new Spot(5, 6));
            game.PlaceThing("bell", "noise", new Spot(6, 5));
            Equal(4, After("heard"));
            game.RemoveThing("bell");
            game.SetSenseFilter(null);
            Equal(4, After("heard"));
            game.SetPercepts(zoe, new[] { new Percept(game.User, "view", 0.25, 3) });
            Equal((0.25, 3.0), (After("user_clarity"), After("user_elevation")));
            game.ClearPercepts(zoe);
            Equal(1, After("user_clarity"));
        }

        public static void SavedGamesAndCharactersComeBack()
        {
            using var game = Fixtures.WithZoe(out var zoe);
            game.SetFact(zoe, "heard", 5);
            game.SetPairFact(zoe, game.User, "debt", 1);
            game.Advance(0.1);
            using var patched = Fixtures.Small(Fixtures.Manifest.Replace("debt", "favour"));
            using Game whole = new(patched, 2), single = new(patched, 3);
            whole.Restore(game.Save());
            single.RestoreCharacter(game.SaveCharacter(zoe));
            Equal(game.Ticks, whole.Ticks);
            foreach (var other in new[] { whole, single })
            {
                That(other.GetLosses().Single().Contains("debt"));
                other.Advance(0.1);
                var back = other.GetCharacters()[0];
                Equal(("Zoë", "citizen"), (other.GetName(back), other.GetCharacterType(back)));
                using var heard = other.Compile("heard");
                Equal(5, other.Evaluate(back, heard));
            }
        }

        public static void FlightsAreSavedAndStreamed()
        {
            var folder = Directory.CreateTempSubdirectory();
            try
            {
                using var game = Fixtures.WithZoe(out _);
                game.KeepFlight(5);
                game.StreamFlight(Path.Combine(folder.FullName, "é.mienrec"));
                game.ShowWalls(new[] { new Wall(new Spot(0, 1), new Spot(2, 3)) });
                game.Advance(1);
                game.SaveFlight(Path.Combine(folder.FullName, "kept.mienrec"));
                game.StopStreamingFlight();
                var names = folder.GetFiles().Select(it => it.Name).Order(StringComparer.Ordinal);
                Equal("kept.mienrec é.mienrec", string.Join(' ', names));
                That(game.TakeSavedFlight() == null && game.PauseReason == null && !game.IsAttached);
            }
            finally
            {
                folder.Delete(recursive: true);
            }
        }

        public static void AFrameAllocatesNothing()
        {
            using var game = Fixtures.Shipped("square", "square");
            using var joy = game.Compile("joy");
            var people = Enumerable.Range(0, 24).Select(index => game.Add($"P{index}", "citizen")).ToArray();
            var (placements, percepts) = (new Placement[people.Length], new[] { new Percept(people[1], "attention") });
            var turns = new Quaternion[Skeleton.Bones.Count];
            var (sightings, lines, steps) = (0, 0, 0);
            game.SetSenseFilter(new Filter { People = it => ++sightings > 0 && it.Sense.Length > 0 });
            void Play()
            {
                for (int frame = 0; frame < 1200; frame++)
                {
                    for (int index = 0; index < people.Length; index++)
                    {
                        var spot = new Spot(20 + index % 2 * 1.5, 20 + index * 0.5);
                        placements[index] = new Placement(people[index], spot, 180 * index);
                    }
                    game.PlaceAll(placements);
                    game.SetPercepts(people[0], percepts);
                    game.SetFact(people[0], "last_met", frame);
                    if (frame % 50 == 0)
                    {
                        game.Perform(people[3], "greet_user", Target.Of(game.User));
                    }
                    game.Advance(1.0 / 20);
                    lines += game.GetLines().Length;
                    game.GetEvents();
                    game.GetBearings(people);
                    foreach (var changed in game.GetChangedSteps())
                    {
                        var step = game.GetStep(changed);
                        steps += step.Behaviour == null ? 0 : 1;
                        game.GetArguments(changed);
                        if (!step.IsTimed)
                        {
                            game.Finish(changed, step.Id);
                        }
                    }
                    game.GetWeights(people[2]);
                    game.GetSmoothPose(people[2], turns);
                    game.Evaluate(people[2], joy);
                }
            }
            // The first run meets each text and fills each buffer, and the second is the same.
            game.Place(game.User, new Spot(21, 21), 0);
            byte[] start = game.Save();
            Play();
            game.Restore(start);
            (sightings, lines, steps) = (0, 0, 0);
            AllocatesNothing(Play);
            That(sightings > 1000 && lines > 10 && steps > 100, $"{sightings} sightings, {lines} lines, {steps} steps");
            Near(1, turns[^1].Length());
        }

        public static void ManyTextsStayRight()
        {
            using var game = Fixtures.Empty();
            // More than the cache of texts keeps.
            for (int index = 0; index < 40_000; index++)
            {
                var added = game.Add($"P{index}", "citizen");
                Equal($"P{index}", game.GetName(added));
                game.Remove(added);
            }
        }
    }
}
