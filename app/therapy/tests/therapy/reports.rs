use std::process::Command;

use mien_therapy::report::{PAGE_SIZE_PT, PageShape, ReportDocument, ReportKind};
use mien_therapy::{BeliefTest, Course, Homework, LadderStep, Score, csv, export_report};

use super::*;

/// Twelve visits, and more of everything than a page holds.
fn long_course(folder: &Folder) -> Client {
    let mut client = clients(folder).add("Ζωή-Борис 7").expect("a client");
    let many = |what: &'static str| (1..=12).map(move |number| format!("{what} number {number}, in a good many words"));
    let course = Course {
        goals: many("Goal").collect(),
        ladder: many("Step").map(|what| LadderStep { what, ..LadderStep::default() }).collect(),
        homework: many("Task").map(|task| Homework { set_on: TODAY, task, result: String::new() }).collect(),
        scores: (1..5)
            .map(|month| Score {
                name: "LSAS".into(),
                date: date(2026, month, 1),
                value: 90.0 - f64::from(month) * 9.0,
            })
            .collect(),
        ..Course::default()
    };
    client.set_course(course).expect("a plan");
    for number in 1..=12 {
        let (mut journal, percent_before) = (visit(&client), Some(f64::from(100 - number * 5)));
        journal.add_afterwards(VisitEvent::Belief(BeliefTest {
            of_round: 1,
            percent_before,
            percent_after: Some(20.0),
            ..BeliefTest::default()
        }));
        journal.add_afterwards(VisitEvent::Learned {
            text: "A private thought ".repeat(if number == 1 { 600 } else { 1 }) + &"x".repeat(300),
        });
    }
    client
}

#[test]
fn long_text_stays_on_its_pages_and_the_summary_on_one() {
    let folder = Folder::empty();
    let client = long_course(&folder);
    let [course, summary] =
        [ReportKind::Course, ReportKind::Summary].map(|kind| ReportDocument::of(&client, &kind, TODAY).pages());
    assert!(course.len() > 3 && summary.len() == 1);
    for shape in course.iter().chain(&summary).flat_map(|page| &page.shapes) {
        if let PageShape::Text { at: [x, y], text, size, .. } = shape {
            // No letter of these texts is narrower than this, on average.
            let right = x + text.chars().count() as f32 * size * 0.38;
            assert!(
                *x >= 40.0 && right < PAGE_SIZE_PT[0] - 40.0 && (40.0..PAGE_SIZE_PT[1] - 25.0).contains(y),
                "{shape:?}"
            );
        }
    }
    assert_eq!(course.iter().map(|page| page.text().matches("private").count()).sum::<usize>(), 611);
    let summary = summary[0].text();
    assert!(summary.contains("Task number 12") && ["private", "SUM"].iter().all(|note| !summary.contains(note)));
}

#[test]
#[ignore = "needs Poppler, and a font for Japanese"]
fn a_real_pdf_reader_finds_the_text_as_typed() {
    let folder = Folder::empty();
    let client = long_course(&folder);
    let visit = ReportKind::Visit(Box::new(client.visits().remove(1).unwrap()));
    for (kind, parts) in [(visit, ["Zoë 挨拶", AWKWARD[0]]), (ReportKind::Course, ["Scores: LSAS", "95% to 20%"])] {
        let pdf = export_report(&client, &kind, &folder.beside(""), TODAY).unwrap().path.join("report.pdf");
        let read = Command::new("pdftotext").arg("-layout").arg(pdf).arg("-").output().unwrap();
        let text = String::from_utf8(read.stdout).unwrap();
        assert_eq!(String::from_utf8_lossy(&read.stderr), "");
        assert!(text.contains("Ζωή-Борис 7") && parts.iter().all(|part| text.contains(part)), "{text}");
    }
}

#[test]
fn notes_stay_text_in_a_spreadsheet() {
    let folder = Folder::empty();
    let table = csv("-A", &[visit(&clients(&folder).add("A").unwrap()).record()]);
    let rows: Vec<_> = table.split("\r\n").collect();
    assert_eq!(rows[0].replace('"', ""), "\u{feff}client,visit,began,scene,seconds,round,kind,value,out_of,text");
    assert_eq!(rows[5], r#""'-A",1,"2026-03-09 14:05","Crossing the square",180,1,"Distress",62.5,100,"""#);
    let note = |index: usize| rows[8 + index].split_once(r#","Note","","","#).unwrap().1;
    assert_eq!(
        [1, 3, 4].map(note),
        ["\"'=1+1\"", "\"She said \"\"no\"\", twice,\nand left. Zoë 挨拶\"", "\"' @SUM(A1)\""]
    );
}

#[test]
fn nothing_typed_becomes_markup_in_the_report() {
    let folder = Folder::empty();
    let mut record = visit(&clients(&folder).add("A").unwrap()).record().clone();
    record.heading.title = "<i>scene".to_owned();
    let page = ReportDocument::of_visit("<u>client", &record, &[]).to_html();
    for tag in ["<script", "<img", "<!--", "<day", "<b>stare", "<i>", "<u>"] {
        assert!(!page.contains(tag), "{tag}");
    }
    assert!(page.contains("9 March 2026, 14:05") && page.contains("no claim about treatment"));
    assert_eq!(page.matches("<circle").count(), 3);
}

#[test]
#[ignore = "needs Chromium and ImageMagick"]
fn a_real_browser_shows_the_chart_and_the_notes_as_typed() {
    let folder = Folder::empty();
    let client = clients(&folder).add("P-014").unwrap();
    let kind = ReportKind::Visit(Box::new(visit(&client).record().clone()));
    let page = export_report(&client, &kind, &folder.beside(""), TODAY).unwrap().path.join("report.html");
    let output = |command: &mut Command| command.output().unwrap_or_else(|error| panic!("{command:?}: {error}")).stdout;
    let browse = |task: &str| {
        let mut browser = Command::new("chromium");
        browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--window-size=900,1200"]);
        browser.args(["--disable-background-networking", "--disable-component-update", "--disable-sync", task]);
        // Chromium does not start as root with its sandbox.
        browser.args((output(Command::new("id").arg("-u")) == b"0\n").then_some("--no-sandbox"));
        output(browser.arg(format!("--user-data-dir={}", folder.beside("browser").display())).arg(&page))
    };

    // The browser writes out what it has parsed, so a cell with no tags in it holds only text.
    let parsed = String::from_utf8(browse("--dump-dom")).unwrap();
    let cells = parsed.split("<td>Note</td><td>").skip(1).map(|rest| rest.split('<').next().unwrap());
    let notes: Vec<_> =
        cells.map(|cell| cell.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).collect();
    assert_eq!(notes, AWKWARD);
    assert!(parsed.contains("<title>P-014, visit 1</title>"));

    let picture = folder.beside("report.png");
    browse(&format!("--screenshot={}", picture.display()));
    let pixels = output(Command::new("convert").arg(picture).args(["-depth", "8", "rgb:-"]));
    let of_the_line = pixels.chunks(3).filter(|pixel| *pixel == [0x24, 0x62, 0xc9]).count();
    assert!(of_the_line > 200, "{of_the_line} pixels");
}
