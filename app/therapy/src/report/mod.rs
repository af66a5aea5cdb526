//! Reports. A [`ReportDocument`] is a list of blocks, which becomes HTML, or pages of shapes for a PDF and for the window.

mod course;
mod document;
mod fonts;
mod html;
mod layout;
mod pdf;
mod plot;
mod shapes;
mod visit;

pub use document::ReportDocument;
use jiff::civil::Date;
pub use layout::PAGE_SIZE_PT;
pub use shapes::{PageShape, ReportPage};

use crate::client::Client;
use crate::error::RecordError;
use crate::record::VisitRecord;

#[derive(Clone, Debug)]
pub enum ReportKind {
    Visit(Box<VisitRecord>),
    Course,
    /// One page for the client, with none of the therapist's notes.
    Summary,
}

impl ReportDocument {
    /// Reads the client's visits from the disk.
    pub fn of(client: &Client, kind: &ReportKind, today: Date) -> Self {
        let visits = client.visits();
        let records: Vec<_> = visits.iter().flatten().collect();
        let unreadable = visits.len() - records.len();
        match kind {
            ReportKind::Visit(record) => Self::of_visit(&client.pseudonym, record, &records),
            ReportKind::Course => Self::of_course(client, &records, unreadable, today),
            ReportKind::Summary => Self::summary(client, &records, unreadable, today),
        }
    }

    /// One file, with no script and nothing to fetch.
    pub fn to_html(&self) -> String {
        html::write(self)
    }

    /// On A4.
    pub fn pages(&self) -> Vec<ReportPage> {
        layout::pages(self, &fonts::ReportFonts::default())
    }

    pub fn to_pdf(&self) -> Result<Vec<u8>, RecordError> {
        let fonts = fonts::ReportFonts::default();
        pdf::write(&self.title, &layout::pages(self, &fonts), &fonts)
    }
}
