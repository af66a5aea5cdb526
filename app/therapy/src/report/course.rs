//! The report of a whole course, and its summary for the client.

use jiff::civil::Date;

use super::document::{ReportBlock, ReportDocument, long_date, or_dash, short_date};
use super::plot::ReportPlot;
use super::visit::{beliefs, minutes, visits_table};
use crate::client::Client;
use crate::course::{Course, LadderStep, Score};
use crate::record::{RatingScale, RoundSummary, VisitEvent, VisitRecord, number};

/// How many exposures, and how many steps of the ladder, the summary shows.
const SUMMARY_ROWS: usize = 3;

impl ReportDocument {
    pub(super) fn of_course(client: &Client, records: &[&VisitRecord], unreadable: usize, today: Date) -> Self {
        let (course, scale, exposures) = (&client.course, client.scale, exposures(records));
        let mut report = opening(format!("{}, course report", client.pseudonym), course, records, unreadable, today);
        report.section(&format!("Distress, from 0 to {}", scale.top()), distress_plot(records, scale));
        let remark = ReportBlock::Remark("Minutes are those in which the scene ran.".to_owned());
        report.section("Visits", visits_table(records).into_iter().flat_map(|table| [table, remark.clone()]));
        report.section("Belief in the feared outcome, in percent", belief_plot(&exposures));
        let table = beliefs("Visit", exposures.iter().map(|(name, round)| (name.clone(), round)));
        let remark = ReportBlock::Remark("Each exposure is numbered by its visit, and then by its round.".to_owned());
        report
            .section("What was feared, and what happened", table.into_iter().flat_map(|table| [table, remark.clone()]));
        for scores in course.scores_by_name() {
            let rows = scores.iter().map(|score| [long_date(score.date), number(score.value)]);
            let table = ReportBlock::table([("Date", 1.0), ("Score", 3.0)], rows);
            report.section(&format!("Scores: {}", scores[0].name), score_plot(&scores).into_iter().chain(table));
        }
        let learned = records.iter().filter(|record| !record.learned().is_empty());
        let rows = learned.map(|record| [record.heading.visit.to_string(), record.learned().to_owned()]);
        report.section("What was learned", ReportBlock::table([("Visit", 1.0), ("Learned", 12.0)], rows));
        report.section("Ladder", ladder(course.ladder.iter(), scale));
        let rows = course.homework.iter().map(|homework| {
            let result = if homework.result.is_empty() { "Not reported yet" } else { &homework.result };
            [short_date(homework.set_on), homework.task.clone(), result.to_owned()]
        });
        report.section("Homework", ReportBlock::table([("Set", 1.0), ("Task", 3.0), ("Result", 3.0)], rows));
        report.section("Safety behaviours to drop", list(course.safety_behaviours.iter()));
        let rows =
            course.anchors.iter().map(|anchor| [number(scale.of_hundred(anchor.distress)), anchor.words.clone()]);
        report.section("The client's anchors", ReportBlock::table([("Distress", 1.0), ("Means", 8.0)], rows));
        let amendments = records.iter().flat_map(|record| {
            let amended = record.entries.iter().filter(|entry| matches!(entry.event, VisitEvent::Amended(_)));
            amended.filter_map(|entry| Some([record.heading.visit.to_string(), entry.event.words()?.1]))
        });
        report.section("Amendments", ReportBlock::table([("Visit", 1.0), ("Amendment", 12.0)], amendments));
        report
    }

    /// It holds nothing that the therapist wrote for themselves: no note, no timeline and no "what was learned".
    pub(super) fn summary(client: &Client, records: &[&VisitRecord], unreadable: usize, today: Date) -> Self {
        let (course, scale) = (&client.course, client.scale);
        let mut report = opening(format!("Summary for {}", client.pseudonym), course, records, unreadable, today);
        report.is_one_page = true;
        report.section(&format!("Your distress, from 0 to {}", scale.top()), distress_plot(records, scale));
        let mut tested = exposures(records);
        tested.retain(|(_, round)| !round.feared.is_empty());
        let latest = &tested[tested.len().saturating_sub(SUMMARY_ROWS)..];
        let table = beliefs("Visit", latest.iter().map(|(name, round)| (name.clone(), round)));
        report.section("Lately: what you feared, and what happened", table);
        let rows = course.scores_by_name().into_iter().map(|scores| {
            let dated = |score: &Score| format!("{} ({})", number(score.value), short_date(score.date));
            [scores[0].name.clone(), dated(scores[0]), dated(scores[scores.len() - 1])]
        });
        report.section(
            "Your scores",
            ReportBlock::table([("Questionnaire", 1.0), ("First", 1.0), ("Latest", 1.0)], rows),
        );
        let ahead = course.ladder.iter().filter(|step| !step.is_done).take(SUMMARY_ROWS);
        report.section("Your next steps", ladder(ahead, scale));
        report.section("Your homework", list(course.open_homework().map(|homework| &homework.task)));
        report
    }
}

/// The totals and the goals.
fn opening(title: String, course: &Course, records: &[&VisitRecord], unreadable: usize, today: Date) -> ReportDocument {
    let dates = records
        .first()
        .zip(records.last())
        .map(|ends| [ends.0, ends.1].map(|record| long_date(record.heading.began.date())));
    let span =
        dates.map_or(
            "No visits yet".to_owned(),
            |[first, last]| if first == last { first } else { format!("{first} to {last}") },
        );
    let mut report = ReportDocument::new(title, format!("{span} · written on {}", long_date(today)));
    let incomplete = unreadable + records.iter().filter(|record| record.damaged > 0).count();
    let caveat =
        format!("The records of {incomplete} of the visits are damaged, so the figures here are not complete.");
    report.blocks.extend((incomplete > 0).then_some(ReportBlock::Paragraph(caveat)));
    let mut figures = vec![
        ("Visits", records.len().to_string()),
        ("Exposures", records.iter().map(|record| record.rounds().len()).sum::<usize>().to_string()),
        ("Minutes of exposure", minutes(records.iter().map(|record| record.exposure_s()).sum())),
    ];
    let done = course.ladder.iter().filter(|step| step.is_done).count();
    figures.extend((!course.ladder.is_empty()).then(|| ("Steps done", format!("{done} of {}", course.ladder.len()))));
    report.blocks.push(ReportBlock::Figures(figures));
    report.section("Goals", list(course.goals.iter()));
    report
}

fn list<'a>(items: impl Iterator<Item = &'a String>) -> impl Iterator<Item = ReportBlock> {
    items.map(|item| ReportBlock::Paragraph(format!("• {item}")))
}

fn ladder<'a>(steps: impl Iterator<Item = &'a LadderStep>, scale: RatingScale) -> Option<ReportBlock> {
    let rows = steps.map(|step| {
        let expected = or_dash(step.expected_distress.map(|value| scale.of_hundred(value)));
        [step.what.clone(), step.place(), expected, if step.is_done { "Done" } else { "To do" }.to_owned()]
    });
    ReportBlock::table([("Step", 4.0), ("Where", 4.0), ("Expected distress", 2.0), ("", 1.0)], rows)
}

/// Each under a name such as "2.1".
fn exposures(records: &[&VisitRecord]) -> Vec<(String, RoundSummary)> {
    let named = |record: &&VisitRecord| {
        let visit = record.heading.visit;
        record.exposures().into_iter().map(move |round| (format!("{visit}.{}", round.round), round))
    };
    records.iter().flat_map(named).collect()
}

/// Two lines over evenly spaced items. Nothing, where no item has a value.
fn paired_plot(names: [&'static str; 2], top: f64, items: Vec<(String, [Option<f64>; 2])>) -> Option<ReportBlock> {
    let placed = || (1..).map(f64::from).zip(&items);
    let series = [0, 1].map(|line| {
        // The two stand a little apart, so that neither dot hides the other where they are equal.
        let shift = [-0.006, 0.006][line] * items.len() as f64;
        (names[line], placed().filter_map(|(x, (_, values))| Some([x + shift, values[line]?])).collect::<Vec<_>>())
    });
    let plot = ReportPlot {
        description: names.join(" and "),
        height: 150.0,
        x_range: [0.6, items.len() as f64 + 0.4],
        y_range: [0.0, top],
        ticks: placed().map(|(x, (label, _))| (x, label.clone())).collect(),
        series: series.into(),
        ..ReportPlot::default()
    };
    plot.series.iter().any(|(_, points)| !points.is_empty()).then_some(ReportBlock::Plot(plot))
}

/// Every visit is brought to the client's present scale.
fn distress_plot(records: &[&VisitRecord], scale: RatingScale) -> Option<ReportBlock> {
    let items = records.iter().map(|record| {
        let [_, peak, last] =
            record.figures().map(|value| Some(scale.of_hundred(record.heading.scale.to_hundred(value?))));
        (format!("Visit {}", record.heading.visit), [peak, last])
    });
    paired_plot(["Peak", "At the end"], scale.top(), items.collect())
}

fn belief_plot(exposures: &[(String, RoundSummary)]) -> Option<ReportBlock> {
    let items =
        exposures.iter().map(|(name, round)| (name.clone(), [round.belief.percent_before, round.belief.percent_after]));
    paired_plot(["Before the exposure", "After it"], 100.0, items.filter(|(_, values)| *values != [None; 2]).collect())
}

/// Nothing, until there are scores of two days.
fn score_plot(scores: &[&Score]) -> Option<ReportBlock> {
    let day = |score: &Score| scores[0].date.duration_until(score.date).as_secs_f64() / 86_400.0;
    let last_day = scores.last().map(|score| day(score)).filter(|&day| day > 0.0)?;
    let [low, high] =
        scores.iter().fold([0.0_f64, 1.0], |[low, high], score| [low.min(score.value), high.max(score.value)]);
    let round_to = 10.0_f64.powf((high - low).log10().floor());
    Some(ReportBlock::Plot(ReportPlot {
        description: format!("{} over time", scores[0].name),
        height: 105.0,
        x_range: [-0.08 * last_day, 1.08 * last_day],
        y_range: [(low / round_to).floor() * round_to, (high / round_to).ceil() * round_to],
        ticks: scores.iter().map(|score| (day(score), short_date(score.date))).collect(),
        series: vec![("Score", scores.iter().map(|score| [day(score), score.value]).collect())],
        ..ReportPlot::default()
    }))
}
