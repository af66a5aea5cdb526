use super::{Event, Record, number};

/// The mark at the start tells spreadsheets that the file is UTF-8.
const HEADER: &str = "\u{feff}client,visit,began,scene,seconds,round,kind,value,out_of,text\r\n";

/// A row for each entry on the timelines of these visits.
pub fn csv(pseudonym: &str, records: &[&Record]) -> String {
    let mut table = HEADER.to_owned();
    for record in records {
        let heading = &record.heading;
        let began = heading.began.strftime("%Y-%m-%d %H:%M");
        let visit = format!("{},{},{began},{}", cell(pseudonym), heading.visit, cell(&heading.title));
        for (_, entry) in record.timeline() {
            let Some((kind, words)) = entry.event.words() else { continue };
            let content = match entry.event {
                Event::Rating { .. } | Event::ExpectedRating { .. } => format!("{words},{},", heading.scale.top()),
                _ => format!(",,{}", cell(&words)),
            };
            table += &format!("{visit},{},{},{kind},{content}\r\n", number(entry.at_s), entry.round);
        }
    }
    table
}

/// An apostrophe keeps a spreadsheet from taking text for a formula.
fn cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}
