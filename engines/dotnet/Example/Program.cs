using System;
using Mien;
using Mien.Example;

// A thief drops something behind a guard, is seen, hides, and is caught. Half way through the chase the game is saved,
// and goes on as a new game on a newly loaded project. The exit code is 0 only if the guard does all of that.
string folder = args.Length > 0 ? args[0] : "projects/nightwatch";
try
{
    using var yard = new Yard(folder);
    yard.Wait("patrols", () => yard.IsAt("patrolling") && yard.Seconds > 2);

    var corner = yard.Guard.Moved(yard.GuardFacing + 180, 6);
    yard.MakeNoise(corner);
    yard.Wait("hears a noise", () => yard.IsAt("investigating"));
    yard.Wait("goes to look", () => yard.Guard.DistanceTo(corner) < 2.5);

    yard.ShowThief(yard.Guard.Moved(yard.GuardFacing, 3.5));
    yard.Wait("sees the thief", () => yard.IsAt("chasing"));
    yard.IsThiefHidden = true;
    yard.Wait("searches", () => yard.IsAt("searching") && yard.Step.Action == StepAction.Wander);

    yard.ShowThief(yard.Guard.Moved(yard.GuardFacing, 3));
    yard.Wait("chases", () => yard.IsAt("chasing") && yard.IsRunningAtThief);
    ulong chase = yard.Step.Id;
    yard.SaveAndLoad();
    yard.Wait("chases on after a save and a load", () => yard.Step.Id == chase && yard.IsRunningAtThief, 0.1);
    yard.Reload();
    yard.Wait("arrests the thief", () => yard.IsThiefCaught && yard.Grabs > 0);
    return 0;
}
catch (Exception error) when (error is MienException or TimeoutException)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}
