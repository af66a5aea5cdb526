use mien_base::random::Rng;
use mien_debug::runner::{Command, Runner, StepUnit, WatchSpec};
use mien_sim::scene::Setup;
use mien_sim::trace::Stage;
use mien_testing::{BELL, Files, doorbell};

use super::support::{debugging, findings, play, random_input, state, step};

/// The state, and all that the panels show of how it came about.
fn all_of(runner: &Runner) -> String {
    let view = runner.view();
    let decision = view.decision.as_ref().map(|last| (last.tick, &last.decision));
    format!("{} {:?}", state(runner.simulation()), (&view.tallies, &view.moods, decision, &view.chat, &view.notice))
}

#[test]
fn seeking_to_any_tick_gives_the_state_that_running_straight_there_gave() {
    for seed in 0..4 {
        let (mut rng, mut files) = (Rng::new(seed, &[]), Files::shipped("cafe"));
        let mut runner = Runner::new(files.program(), Setup { seed: Some(seed), ..Setup::default() });
        // With no room at all, every seek runs from the start.
        runner.handle(Command::SetBudget(if seed % 2 == 0 { Runner::BUDGET_BYTES } else { 0 }));
        runner.handle(Command::Focus(Some("user".into())));
        let mut straight = Vec::new();
        // Some stop on a snapshot's tick, and some have several inputs in one tick.
        for ticks in [0, 240, 1, 239].into_iter().chain([(); 5].map(|()| rng.below(90) as u64)) {
            play(&mut runner, ticks);
            if rng.below(5) > 0 {
                for _ in 0..=rng.below(4) {
                    let input = random_input(&mut rng, &mut files, runner.simulation());
                    runner.handle(Command::Input(input));
                }
            }
            straight.retain(|(tick, _)| *tick != runner.view().tick);
            straight.push((runner.view().tick, all_of(&runner)));
        }
        let is_someone_in_focus = runner.view().mind_view.is_some();
        while !straight.is_empty() {
            let (tick, expected) = straight.swap_remove(rng.below(straight.len()));
            runner.handle(Command::Explain(rng.below(2) == 0));
            runner.handle(Command::Seek(tick));
            assert!(is_someone_in_focus && all_of(&runner) == expected, "seed {seed}, tick {tick}");
        }
        assert_eq!(runner.view().branches.len(), 1);
    }
}

#[test]
fn history_thins_out_past_its_budget_and_every_tick_stays_reachable() {
    let [mut roomy, mut tight] = [(); 2].map(|()| debugging(&doorbell()));
    tight.handle(Command::SetBudget(100_000));
    for runner in [&mut roomy, &mut tight] {
        play(runner, 20_000);
    }
    assert!(tight.history_bytes() <= 110_000 && roomy.history_bytes() > 1_000_000);
    for tick in [19_999, 3, 12_345, 20_000] {
        [&mut roomy, &mut tight].into_iter().for_each(|runner| runner.handle(Command::Seek(tick)));
        assert!(all_of(&roomy) == all_of(&tight) && tight.view().tick == tick);
        assert_eq!(findings(&roomy), findings(&tight));
    }
}

#[test]
fn a_tick_is_stepped_stage_by_stage_both_ways_and_the_run_is_not_changed() {
    let (mut runner, mut straight) = (debugging(&doorbell()), debugging(&doorbell()));
    play(&mut runner, BELL);
    let seen = |runner: &Runner| {
        let (view, stages) = (runner.view(), findings(runner).stages.clone());
        let (mind_view, (stage, lines)) = (view.mind_view.clone().unwrap(), stages.last().unwrap());
        let texts: Vec<_> = lines.iter().map(|line| line.text.clone()).collect();
        (
            view.shown_tick().unwrap(),
            *stage,
            mind_view.moods[0].0 > mind_view.moods[0].1,
            mind_view.goals.len(),
            texts.join(". "),
        )
    };
    let forward = Stage::ALL.map(|_| {
        step(&mut runner, StepUnit::Stage);
        seen(&runner)
    });
    let expected = [
        (false, 0, "Noticed “bell”"),
        (true, 0, "“cheer” fired"),
        (true, 1, "Took up the goal “answer”"),
        (true, 1, "Chose “"),
        (true, 1, "Began “"),
        (true, 1, ""),
    ];
    for ((stage, found), (is_cheered, goals, text)) in Stage::ALL.into_iter().zip(&forward).zip(expected) {
        assert!(
            (found.0, found.1, found.2, found.3) == (BELL, stage, is_cheered, goals) && found.4.contains(text),
            "{found:?}"
        );
    }
    play(&mut straight, BELL + 1);
    assert_eq!(state(runner.simulation()), state(straight.simulation()));
    for expected in forward.iter().rev().skip(1) {
        runner.handle(Command::Back(StepUnit::Stage));
        assert_eq!(seen(&runner), *expected);
    }
    runner.handle(Command::Back(StepUnit::Stage));
    assert_eq!((runner.view().shown_tick(), runner.view().stage), (Some(BELL - 1), None));
}

#[test]
fn decisions_are_stepped_both_ways_across_snapshots() {
    let mut runner = debugging(&doorbell());
    let mut ticks: Vec<_> = (0..25)
        .map(|_| {
            step(&mut runner, StepUnit::Decision);
            runner.view().tick
        })
        .collect();
    assert!(ticks.pop().unwrap() > 480);
    for tick in ticks.into_iter().rev() {
        runner.handle(Command::Back(StepUnit::Decision));
        assert_eq!((runner.view().tick, runner.view().decision.unwrap().tick), (tick, tick - 1));
    }
    runner.handle(Command::Back(StepUnit::Decision));
    assert_eq!(runner.view().remark.unwrap(), "There is no earlier decision.");
}

#[test]
fn a_seek_that_is_cancelled_leaves_the_moment_as_it_was() {
    let mut runner = debugging(&doorbell());
    play(&mut runner, 400);
    let before = all_of(&runner);
    runner.obey(Command::Seek(200), &mut |progress| progress.share < 0.5);
    assert!(all_of(&runner) == before);
}

#[test]
fn a_new_watch_is_plotted_for_the_past_too() {
    let watches = || {
        Command::Watches(
            ["joy", "at(door, door)", "nonsense"]
                .map(|expression| WatchSpec { character: "A".into(), expression: expression.into() })
                .into(),
        )
    };
    let (mut early, mut late) = (debugging(&doorbell()), debugging(&doorbell()));
    early.handle(watches());
    [&mut early, &mut late].into_iter().for_each(|runner| play(runner, 700));
    late.handle(watches());
    let points =
        |runner: &Runner| runner.view().plots.iter().map(|plot| plot.points(0..800).collect()).collect::<Vec<Vec<_>>>();
    assert_eq!(points(&early), points(&late));
    let plots = late.view().plots;
    assert_eq!(
        [BELL - 1, BELL].map(|tick| [0, 1].map(|index| plots[index].value(tick))),
        [[Some(0.0); 2], [Some(2.0), Some(1.0)]]
    );
    assert_eq!(points(&late).iter().map(Vec::len).collect::<Vec<_>>(), [700, 700, 0]);
}
