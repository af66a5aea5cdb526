using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Mien.Unity;
using static Mien.Tests.Assert;

namespace Mien.Tests
{
    /// <summary>How the Unity package drives bodies.</summary>
    internal static class CastTests
    {
        public static void ABodyWalksToSomeoneAndSpeaks()
        {
            using var scene = new Scene();
            scene.Perform("come", Target.Of(scene.Game.User), 10);
            Near(1.1, scene.Body.Spot.DistanceTo(scene.Player.Spot), 0.1);
            Equal(("knock", "Voilà."), (scene.Body.LastEvent, scene.Body.LastLine));
        }

        public static void AWalkFailsAtAFenceOrWithNoSuchPlace()
        {
            using var scene = new Scene();
            scene.Body.FenceEast = 1;
            foreach (var target in new[] { Target.Of(new Spot(9, 0)), Target.OfPlace("bench") })
            {
                scene.Perform("come", target, 4);
                That(scene.Zoe.Step.Behaviour != "come" && scene.Body.LastEvent == null && scene.Body.Spot.East < 1.2);
            }
        }

        public static void GoingAwayAndWanderingKeepToTheGround()
        {
            using var scene = new Scene();
            scene.Player.Spot = new Spot(-1, 0);
            scene.Perform("flee", Target.Of(scene.Game.User), 8);
            Near(0, scene.Body.Spot.DistanceTo(new Spot(4, 0)), 0.15);
            scene.Body.FenceEast = 5;
            scene.Perform("flee", Target.Of(scene.Game.User), 8);
            Near(4, Math.Abs(scene.Body.Spot.South), 0.15);
            var start = scene.Body.Spot;
            scene.Perform("roam", default, 8);
            That(scene.Body.Spot.DistanceTo(start) is > 0 and <= 4 && scene.Zoe.Step.Behaviour != "roam");
        }

        public static void SomeoneSitsAtTheGamesOwnPlaceAndLaterLeaves()
        {
            using var scene = new Scene();
            scene.Cast.PlaceFinder = (_, place) => place == "bench" ? new Spot(0, 2) : null;
            scene.Perform("rest", Target.OfPlace("bench"), 3);
            That(scene.Zoe.IsSeated && scene.Zoe.Step.Action == StepAction.Sit && scene.Body.Spot.South > 1.3);
            scene.Run(3);
            That(scene.Zoe.Step.Action != StepAction.Sit);
            scene.Perform("quit", default, 25);
            That(scene.Body.HasLeft && !scene.Zoe.IsSeated && scene.Game.Find("Zoë") == null);
        }

        public static void AnActionUsesItsStandInUnlessItIsHandled()
        {
            var handlers = new (string State, int Errors, Action<GameAction>? Handler)[]
            {
                ("outside", 0, null),
                ("inside", 0, action => action.Finish(action["key"].Text == "clé" ? "opened" : "locked")),
                ("cursing", 0, action => action.Fail("locked")),
                ("outside", 1, _ => throw new IOException()),
            };
            foreach (var (state, errors, handler) in handlers)
            {
                using var scene = new Scene();
                scene.Body.Handler = handler;
                scene.Game.TakeGoal(scene.Zoe.Character, "enter");
                scene.Run(2);
                Equal(1, scene.Game.Evaluate(scene.Zoe.Character, $"at(enter, {state})"));
                Equal(errors, scene.Errors.RemoveAll(error => error is IOException));
            }
        }

        public static void AHandlerMayRemoveAnyone()
        {
            using var scene = new Scene();
            var bo = scene.Cast.Add("Bo", "citizen", new FakeBody());
            scene.Body.Handler = action =>
            {
                scene.Cast.Remove(bo);
                scene.Cast.Remove(scene.Zoe);
                action.Finish("opened");
            };
            scene.Game.TakeGoal(scene.Zoe.Character, "enter");
            scene.Game.TakeGoal(bo.Character, "enter");
            scene.Run(1);
            Equal((0, 1), (scene.Game.GetCharacters().Length, scene.Cast.Actors.Count));
        }

        public static void ARestoreMatchesBodiesByNameAndAsksForAnActionAgain()
        {
            using var scene = new Scene();
            var asked = new List<GameAction>();
            scene.Body.Handler = asked.Add;
            var bo = scene.Cast.Add("Bo", "citizen", new FakeBody());
            scene.Game.SetFact(bo.Character, "heard", 5);
            scene.Game.TakeGoal(scene.Zoe.Character, "enter");
            scene.Run(1);
            byte[] saved = scene.Game.Save();
            scene.Cast.Remove(bo);
            var newcomer = scene.Cast.Add("Cy", "citizen", new FakeBody());
            scene.Cast.Restore(saved);
            scene.Run(1);
            Equal("False True", string.Join(' ', asked.Select(action => action.IsCurrent)));
            Equal("Cy", scene.Game.GetName(newcomer.Character));
            Equal(5, scene.Game.Evaluate(scene.Cast.Add("Bo", "citizen", new FakeBody()).Character, "heard"));
            Refused(Status.Invalid, () => scene.Cast.Add("Bo", "citizen", new FakeBody()));
            Throws<InvalidOperationException>(() => scene.Cast.AddPlayer(new FakeBody()));
        }

        public static void GuardsPatrolWithNoAllocation()
        {
            using var game = Fixtures.Shipped("nightwatch", "yard");
            var cast = new Cast(game, error => throw error);
            var bodies = Enumerable.Range(0, 20).Select(index => new FakeBody { Spot = new Spot(index, 14) }).ToArray();
            That(bodies.Select((body, index) => cast.Add($"Guard {index}", "guard", body)).All(it => it.IsPresent));
            void Play()
            {
                for (int frame = 0; frame < 90 * 60; frame++)
                {
                    cast.Update(FakeBody.FrameSeconds);
                }
            }
            Play();
            var before = bodies.Select(body => body.Spot).ToArray();
            AllocatesNothing(Play);
            That(bodies.Zip(before).All(it => it.First.Spot != it.Second));
        }

        private sealed class Scene : IDisposable
        {
            public Scene()
            {
                Cast = new Cast(Game, Errors.Add);
                Zoe = Cast.Add("Zoë", "citizen", Body);
                Cast.AddPlayer(Player);
            }

            public Game Game { get; } = Fixtures.Empty();

            public Cast Cast { get; }

            public Actor Zoe { get; }

            public FakeBody Body { get; } = new();

            public FakeBody Player { get; } = new() { Spot = new Spot(3, 4) };

            public List<Exception> Errors { get; } = new();

            public void Perform(string behaviour, Target target, double seconds)
            {
                Game.Perform(Zoe.Character, behaviour, target);
                Run(seconds);
            }

            public void Run(double seconds)
            {
                for (int frame = 0; frame < seconds / FakeBody.FrameSeconds; frame++)
                {
                    Cast.Update(FakeBody.FrameSeconds);
                }
            }

            public void Dispose()
            {
                Game.Dispose();
                Equal("", string.Concat(Errors));
            }
        }
    }
}
