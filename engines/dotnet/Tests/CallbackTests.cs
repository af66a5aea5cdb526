using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using static Mien.Tests.Assert;

namespace Mien.Tests
{
    internal static class CallbackTests
    {
        public static void AFiltersExceptionComesOutOfAdvanceAndSpoilsNothing()
        {
            using var game = Fixtures.WithZoe(out var zoe);
            game.SetSenseFilter(new Filter { People = _ => throw new IOException() });
            Throws<IOException>(() => game.Advance(1));
            game.SetSenseFilter(new Filter { Spots = _ => throw new IOException() });
            game.SendEventAt("noise", new Spot(1, 1));
            Throws<IOException>(() => game.Advance(1));
            Equal((30, 91UL), (game.Advance(1), game.Ticks));
        }

        public static void AFilterCannotCallItsOwnGameButCanAdvanceAnotherOrDispose()
        {
            using Game game = Fixtures.WithZoe(out var zoe), other = Fixtures.WithZoe(out _);
            game.SetSenseFilter(new Filter { People = _ => game.Advance(1) > 0 });
            Refused(Status.Busy, () => game.Advance(0.5));
            other.SetSenseFilter(new Filter());
            game.SetSenseFilter(new Filter { People = _ => other.Advance(0.3) == 0 });
            game.Advance(0.5);
            Equal(0, game.Evaluate(zoe, "user_in_view"));
            game.SetSenseFilter(new Filter
            {
                People = _ =>
                {
                    game.Dispose();
                    return true;
                },
            });
            Equal(30, game.Advance(1));
            Throws<ObjectDisposedException>(() => game.Advance(1));
        }

        public static void ACrowdDecidesTheSameOnAnyThreads()
        {
            Action<int>? kept = null;
            string own = TraceWith(game => game.UseOwnThreads());
            That(own.Length > 10_000 && own == TraceWith(game => game.UseCallerThread()));
            That(own == TraceWith(game => game.UseJobs((count, job) => Parallel.For(0, count, kept = job))));
            // A job system that returns too soon, or calls late, is slow but sound.
            That(own == TraceWith(game => game.UseJobs((count, job) => Task.Run(() => Parallel.For(0, count, job)))));
            kept!(0);
            Throws<IOException>(() => TraceWith(game => game.UseJobs((_, _) => throw new IOException())));
        }

        public static void TheGamesJobsAllocateNothing()
        {
            using var game = Crowd();
            int jobs = 0;
            game.UseJobs((count, job) =>
            {
                for (int index = 0; index < count; index++, jobs++)
                {
                    job(index);
                }
            });
            game.Advance(0.3);
            jobs = 0;
            AllocatesNothing(() => game.Advance(0.3));
            That(jobs > 0);
        }

        private static Game Crowd()
        {
            var game = Fixtures.Shipped("square");
            game.PlaceAll(Enumerable.Range(0, 600)
                .Select(it => new Placement(game.Add($"P{it}", "citizen"), new Spot(it % 30 * 3, it / 30 * 3), it))
                .ToArray());
            return game;
        }

        private static string TraceWith(Action<Game> choose)
        {
            using var game = Crowd();
            choose(game);
            game.Advance(0.3);
            return game.GetTrace();
        }
    }
}
