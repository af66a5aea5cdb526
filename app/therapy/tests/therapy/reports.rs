use std::process::Command;

use mien_therapy::{csv, report, write_report};

use super::{AWKWARD, Folder, clients, visit};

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
    let page = report("<u>client", &record, &[]);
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
    let page = write_report(&client, visit(&client).record()).unwrap();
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
