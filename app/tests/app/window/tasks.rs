//! Work in the background.

use std::sync::mpsc;
use std::task::Poll;

use egui::vec2;
use mien_app::window::task::{BackgroundTask, LatestTask};
use mien_base::progress::Progress;

use super::driver::{self, Driver};
use crate::folder::eventually;

#[test]
fn a_task_gives_its_result_or_nothing_where_it_gave_up() {
    let ctx = egui::Context::default();
    for result in [Some(7), None] {
        let task = BackgroundTask::start(&ctx, move |_| result);
        eventually("the result", || task.poll() == Poll::Ready(result));
    }
}

#[test]
fn slow_work_gets_a_bar_and_can_be_cancelled_and_begun_again() {
    let (stopped, stops) = mpsc::channel();
    let mut window =
        driver::window(vec2(400.0, 100.0), 1.0, (0, LatestTask::default()), move |ui, (question, latest)| {
            let (question, stopped) = (*question, stopped.clone());
            latest.follow(ui.ctx(), question, || {
                move |report: Progress<'_>| {
                    while question == 0 && report(0.5) {
                        std::thread::sleep(std::time::Duration::from_millis(5));
                    }
                    stopped.send(question).ok().map(|()| question)
                }
            });
            latest.show_progress(ui, "Solving");
        });
    eventually("the bar", || {
        window.step();
        window.has("Cancel")
    });
    window.click("Cancel");
    assert_eq!(stops.recv(), Ok(0));
    assert_eq!(window.state().1.answer(), None);
    window.click("Work it out again");
    window.state_mut().0 = 1;
    eventually("the newer answer", || {
        window.step();
        window.state().1.answer() == Some(&1)
    });
}
