//! What a report says, apart from how it is shown.

use jiff::civil::Date;

use super::plot::ReportPlot;
use crate::record::number;
use crate::{DISCLAIMER, EXPORT_WARNING, LOSS_WARNING};

#[derive(Clone, Debug)]
pub struct ReportDocument {
    pub title: String,
    pub(super) subtitle: String,
    pub(super) blocks: Vec<ReportBlock>,
    /// If so, it is made smaller until it fits.
    pub(super) is_one_page: bool,
}

#[derive(Clone, Debug)]
pub enum ReportBlock {
    Heading(String),
    Paragraph(String),
    /// In smaller, grey type.
    Remark(String),
    /// A row of large numbers, each under its name.
    Figures(Vec<(&'static str, String)>),
    /// Each column's title, and its share of the width.
    Table(Vec<(&'static str, f32)>, Vec<Vec<String>>),
    Plot(ReportPlot),
}

pub fn footer() -> String {
    format!("{DISCLAIMER}\n{EXPORT_WARNING}")
}

pub fn long_date(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

pub fn short_date(date: Date) -> String {
    date.strftime("%-d %b %Y").to_string()
}

pub fn or_dash(value: Option<f64>) -> String {
    value.map_or("–".to_owned(), number)
}

impl ReportDocument {
    pub(super) fn new(title: String, subtitle: String) -> Self {
        Self { title, subtitle, blocks: Vec::new(), is_one_page: false }
    }

    /// A section with no blocks is left out.
    pub(super) fn section(&mut self, heading: &str, blocks: impl IntoIterator<Item = ReportBlock>) {
        let mut blocks = blocks.into_iter().peekable();
        self.blocks.extend(blocks.peek().map(|_| ReportBlock::Heading(heading.to_owned())));
        self.blocks.extend(blocks);
    }

    pub(crate) fn of_recovery_key(name: &str, key: &str, today: Date) -> Self {
        let mut report = Self::new("Mien recovery key".to_owned(), format!("{name} · {}", long_date(today)));
        report.section("The key", ReportBlock::paragraph(key));
        let advice = [
            "If you forget your passphrase, type this key in its place. Capitals and spaces do not matter. The groups of five hold no letter B, I or O.",
            "Anyone who has this key can read your clients' records and backups. Print this page, lock it away apart from the computer, and delete this file.",
            LOSS_WARNING,
        ];
        report.section("What it is for", advice.into_iter().flat_map(ReportBlock::paragraph));
        report
    }
}

impl ReportBlock {
    /// Nothing, for no text.
    pub fn paragraph(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self::Paragraph(text.to_owned()))
    }

    /// Nothing, for no rows.
    pub fn table<const N: usize>(
        columns: [(&'static str, f32); N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Option<Self> {
        let rows: Vec<_> = rows.into_iter().map(Vec::from).collect();
        (!rows.is_empty()).then(|| Self::Table(columns.into(), rows))
    }
}
