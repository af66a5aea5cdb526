//! Asks what a personality table leaves open: its scale, its codes for no answer, its key and its encoding.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;

use egui::Ui;
use encoding_rs::Encoding;
use mien_interop::table::{
    self, Form, KeyChoice, Questionnaire, Scale, ScaleSource, ScoringKey, Table, TableError, TableIssue, TableOptions,
    TableQuestion,
};
use mien_json::diagnostic::capitalised;
use mien_program::files::project::read_limited;
use mien_widgets::controls::{Button, MessageLevel, NamePicker, TextField, banner, hint, row};

use super::encoding;
use crate::window::platform::{FileDialogs, PathKind};
use crate::window::shared::task::BackgroundTask;

const MAX_MESSAGES: usize = 5;
const FIELD_WIDTH: f32 = 190.0;
const CHOOSE_KEY_FILE: &str = "Choose a key file…";

/// The user's answers, as typed or picked.
#[derive(Clone, Default, PartialEq)]
pub struct TableAnswers {
    scale: Option<String>,
    /// Codes with commas between them.
    missing: String,
    /// A built-in key's name, or a file's path.
    key: Option<String>,
    encoding: Option<&'static Encoding>,
}

/// Why a table was not read.
pub struct TableRefusal {
    pub messages: Vec<String>,
    question: Option<TableQuestion>,
}

pub struct TableForm {
    pub answers: TableAnswers,
    /// A row stays once it has been needed, so that the form does not jump while the table is read again.
    shows_key: bool,
    shows_encoding: bool,
    dialogs: Arc<dyn FileDialogs>,
    browsing: Option<BackgroundTask<PathBuf>>,
}

impl TableAnswers {
    pub fn read(&self, path: &Path) -> Result<Table, TableRefusal> {
        let bytes = read_bytes(path)?;
        let scale = self.scale.as_deref().map(str::parse::<Scale>).transpose();
        let options = TableOptions {
            scale: scale.map_err(|error| TableRefusal::plain(capitalised(&format!("{error}."))))?,
            missing: self.missing.split(',').map(|code| code.trim().to_owned()).collect(),
            key: self.key.as_deref().map(|key| self.read_key(key)).transpose()?,
            encoding: self.encoding,
        };
        table::read(&bytes, &options).map_err(TableRefusal::of)
    }

    fn read_key(&self, key: &str) -> Result<KeyChoice, TableRefusal> {
        if let Some(named) = KeyChoice::named(key) {
            return Ok(named);
        }
        ScoringKey::read(&read_bytes(Path::new(key))?, self.encoding).map(KeyChoice::Own).map_err(|error| {
            let mut refusal = TableRefusal::of(error);
            refusal.messages.insert(0, "The key file cannot be read.".to_owned());
            refusal
        })
    }
}

impl TableRefusal {
    fn plain(message: String) -> Self {
        Self { messages: vec![message], question: None }
    }

    fn of(TableError { issues, question }: TableError) -> Self {
        let shown = issues.iter().take(MAX_MESSAGES).map(|issue| in_words(issue, question.is_none()));
        let more = (issues.len() > MAX_MESSAGES).then(|| "And more below those.".to_owned());
        Self { messages: shown.chain(more).collect(), question }
    }
}

impl TableForm {
    pub fn new(dialogs: Arc<dyn FileDialogs>) -> Self {
        Self { answers: TableAnswers::default(), shows_key: false, shows_encoding: false, dialogs, browsing: None }
    }

    /// Shows a refusal, with a button for each likely answer.
    pub fn ask(&mut self, ui: &mut Ui, refusal: &TableRefusal) {
        let mut offers = Vec::new();
        let mut offer = |label: String, change: &dyn Fn(&mut TableAnswers)| {
            let mut answers = self.answers.clone();
            change(&mut answers);
            offers.push((label, Some(answers)));
        };
        let question = match &refusal.question {
            None => {
                refusal.messages.iter().for_each(|message| _ = banner(ui, MessageLevel::Error, message, &[]));
                return;
            }
            Some(TableQuestion::Encoding) => {
                self.shows_encoding = true;
                "Which encoding was it saved in? Choose one below, and check the names."
            }
            Some(TableQuestion::Scale { scales, codes }) => {
                let listed = codes.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
                if !codes.is_empty() {
                    offer(format!("Take {listed} as no answer"), &|answers| {
                        answers.missing = [answers.missing.trim(), &listed].join(", ").trim_start_matches(", ").into();
                    });
                }
                for scale in scales {
                    offer(format!("Use the scale {scale}"), &|answers| answers.scale = Some(scale.to_string()));
                }
                if codes.is_empty() { "Which scale is it on?" } else { "Does that mean no answer, or is it a score?" }
            }
            Some(TableQuestion::Key { names }) => {
                self.shows_key = true;
                for name in names {
                    let label = match name.as_str() {
                        KeyChoice::AS_IS => "Average them as they are".to_owned(),
                        _ => format!("Use the {name} key anyway"),
                    };
                    offer(label, &|answers| answers.key = Some(name.clone()));
                }
                offers.insert(0, (CHOOSE_KEY_FILE.to_owned(), None));
                "How are the answers scored? A key file has a line such as “extraversion: E1, -E2” for each trait, \
                 with a minus before each reversed item. A table of scores needs the traits' names as its headers."
            }
        };
        let labels: Vec<_> = offers.iter().map(|(label, _)| label.as_str()).collect();
        let message = format!("{}\n\n{question}", refusal.messages.join("\n"));
        match banner(ui, MessageLevel::Warning, &message, &labels).map(|clicked| offers.swap_remove(clicked).1) {
            Some(Some(answers)) => self.answers = answers,
            Some(None) => self.browse(ui),
            None => {}
        }
    }

    /// The rows in which any answer can be given or changed.
    pub fn show(&mut self, ui: &mut Ui, table: Option<&Table>) {
        if let Some(Poll::Ready(picked)) = self.browsing.as_ref().map(BackgroundTask::poll) {
            self.browsing = None;
            self.answers.key = picked.map(|path| path.display().to_string()).or(self.answers.key.take());
        }
        if self.shows_encoding {
            encoding::choose(ui, &mut self.answers.encoding);
        }
        self.shows_key |= table.is_some_and(|table| table.form != Form::Scores);
        if self.shows_key {
            row(ui, "Key", |ui| self.choose_key(ui, table));
        }
        row(ui, "Scale", |ui| self.choose_scale(ui, table));
        row(ui, "No answer", |ui| {
            let field = TextField::new("No answer", &self.answers.missing).hint("Codes, such as 99").width(FIELD_WIDTH);
            if let Some(codes) = field.show(ui) {
                self.answers.missing = codes;
            }
        });
    }

    fn choose_scale(&mut self, ui: &mut Ui, table: Option<&Table>) {
        let current = self.answers.scale.clone().or(table.map(Table::scale_name));
        let picker = NamePicker::new("Scale", current.as_deref()).allow_new().allow_none("Find it from the table");
        if let Some(pick) = picker.width(FIELD_WIDTH).show(ui, &Scale::USUAL.map(|scale| scale.to_string())) {
            self.answers.scale = pick.into_name();
        }
        if let Some(source) = table.map(|table| table.scale_source).filter(|&source| source != ScaleSource::Given) {
            ui.horizontal_centered(|ui| hint(ui, &capitalised(&format!("{source}."))));
        }
    }

    fn choose_key(&mut self, ui: &mut Ui, table: Option<&Table>) {
        let mut names = Questionnaire::ALL.map(|questionnaire| questionnaire.to_string()).to_vec();
        names.push(KeyChoice::AS_IS.to_owned());
        let chosen = self.answers.key.as_deref().and_then(|key| Path::new(key).file_name());
        let current = match (chosen, table.map(|table| table.form)) {
            (Some(name), _) => Some(name.to_string_lossy().into_owned()),
            (None, Some(Form::Answers(questionnaire))) => Some(questionnaire.to_string()),
            _ => None,
        };
        let picker = NamePicker::new("Key", current.as_deref()).allow_new().allow_none("Find it from the table");
        if let Some(pick) = picker.width(FIELD_WIDTH).show(ui, &names) {
            self.answers.key = pick.into_name();
        }
        if ui
            .add(Button::link("Browse…").tooltip("Choose a key file. Its path can be typed in the list too."))
            .clicked()
        {
            self.browse(ui);
        }
    }

    fn browse(&mut self, ui: &Ui) {
        let dialogs = self.dialogs.clone();
        self.browsing = Some(BackgroundTask::start(ui.ctx(), move |_| dialogs.pick(PathKind::Table)));
    }
}

/// An issue as a sentence, without the command line's flags.
pub fn in_words(issue: &TableIssue, with_way_out: bool) -> String {
    let mut text = issue.line.map(|line| format!("Line {line}: ")).unwrap_or_default() + &issue.cause;
    if with_way_out {
        let stop = if issue.remedy.starts_with(char::is_uppercase) { '.' } else { ';' };
        text += &format!("{stop} {}", without_flags(&issue.remedy));
    }
    let parts = text.split('`').zip(["", "“"].into_iter().chain(["”", "“"].into_iter().cycle()));
    capitalised(&(parts.flat_map(|(part, quote)| [quote, part]).collect::<String>() + "."))
}

/// Leaves out each `(--flag)`.
pub fn without_flags(remedy: &str) -> String {
    let mut parts = remedy.split(" (--");
    parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once(')')?.1))).collect()
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, TableRefusal> {
    read_limited(path)
        .map_err(|error| TableRefusal::plain(format!("{} cannot be read: {error}. Check the path.", path.display())))
}
