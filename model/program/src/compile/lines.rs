//! Lines of speech: their ids, their placeholders and their translations.

use mien_base::ids::{Catalog, TranslationId};
use mien_json::diagnostic::{Problem, Severity, Span, quoted};
use mien_json::{Either, Text};

use super::file_compiler::FileCompiler;
use super::names::NameResolver;
use super::{Compiler, ExprContext};
use crate::defs::expr::{ExprRole, PartyRef, SpannedName};
use crate::defs::{LineDef, LineSite, Namespace, SpeechLine, SpeechPart};
use crate::files::format::{Asset, Kind, Line};
use crate::files::project::Document;

/// One language's texts, by the ids of their lines.
pub(super) struct Translation<'a> {
    document: &'a Document,
    texts: Catalog<TranslationId, (&'a Text, &'a Text)>,
}

impl<'a> Translation<'a> {
    pub fn of(document: &'a Document) -> Self {
        let file = if let Some(Asset::Translation(file)) = document.asset() { Some(file) } else { None };
        let texts = file.into_iter().flat_map(|file| file.lines.iter()).map(|(id, text)| (id.as_str(), (id, text)));
        Self { document, texts: texts.collect() }
    }
}

impl FileCompiler<'_, '_> {
    pub fn choose_language(&mut self, name: &Text) {
        self.compiler.language =
            self.look_up(&Namespace::Asset(Kind::Translation), name, |compiler| &compiler.translations);
    }

    pub fn line(&mut self, line: &Line, owner: Span) -> SpeechLine {
        let (id, text) = match line {
            Either::Short(text) => (None, text),
            Either::Full(entry) => (entry.id.as_ref(), &entry.text),
        };
        self.require(text, if matches!(line, Either::Short(_)) { "line" } else { "text" }, owner);
        self.speech(id, text, |source, text| source.within(text, ExprContext::Step, true, |names| parts(names, text)))
    }

    /// One whose gaps make no sense is shown as it is written, since format 1 allowed any text here.
    pub fn answer_line(&mut self, id: Option<&Text>, text: &Text) -> SpeechLine {
        self.speech(id, text, |source, text| {
            source.within(text, ExprContext::Step, true, |names| {
                let mut parts = parts(names, text);
                for problem in names.problems.iter_mut().filter(|problem| problem.severity == Severity::Error) {
                    problem.severity = Severity::Warning;
                    problem.cause.push_str(", so this choice is shown as it is written");
                    parts = vec![SpeechPart::Text(text.value.clone())];
                }
                parts
            })
        })
    }

    /// Every translation is compiled, so that its placeholders are checked and renamed like the line's own.
    fn speech(
        &mut self,
        id: Option<&Text>,
        text: &Text,
        compile: impl Fn(&mut FileCompiler<'_, '_>, &Text) -> Vec<SpeechPart>,
    ) -> SpeechLine {
        let name = id.map_or_else(|| LineDef::id_of(text), |id| id.value.clone());
        let lines = &mut self.compiler.lines;
        let fresh = || LineDef { text: text.value.clone(), sites: Vec::new() };
        let line = lines.id(&name).unwrap_or_else(|| lines.insert(name.as_str(), fresh()));
        let site =
            LineSite { file: self.document.path().to_owned(), span: text.span, owner: self.compiler.owner.clone() };
        if lines[line].text != text.value {
            let cause = format!("Another line has the id {}: {}", quoted(&name), quoted(&lines[line].text));
            self.error(id.unwrap_or(text).span, cause, "Give this one an \"id\" of its own.");
        } else if !self.compiler.is_copying {
            lines[line].sites.push(site);
        }
        let mut parts = compile(self, text);
        for language in self.compiler.translations.ids() {
            let Translation { document, texts } = &self.compiler.translations[language];
            let Some((document, &(_, translated))) = Some(*document).zip(texts.get(&name)) else { continue };
            let translated = compile(&mut self.compiler.source(document), translated);
            if self.compiler.language == Some(language) {
                parts = translated;
            }
        }
        SpeechLine { id: line, parts }
    }
}

impl Compiler<'_> {
    /// Warns of translations whose lines are gone, and of lines that the project's language lacks.
    pub(super) fn check_translations(&mut self) {
        for (language, name, Translation { document, texts }) in self.translations.iter() {
            for &(id, _) in texts.values().filter(|(id, _)| self.lines.id(id).is_none()) {
                let cause = format!("No line has the id {}", quoted(id));
                let remedy = "If its line was reworded, give that line this \"id\". Otherwise remove this.";
                self.diagnostics.push(document.locate(Problem::warning(id.span, cause, remedy)));
            }
            let mut missing =
                self.lines.iter().filter(|(_, id, line)| !line.sites.is_empty() && texts.id(id).is_none());
            if let Some((.., first)) = missing.next().filter(|_| self.language == Some(language)) {
                let others = Some(missing.count()).filter(|&count| count > 0).map(|count| format!(" and {count} more"));
                let cause = format!("{} lacks {}{}", quoted(name), quoted(&first.text), others.unwrap_or_default());
                let remedy = "Translate them. Until then they are said as written.";
                let opening = document.root().map(|root| root.span.opening()).unwrap_or_default();
                self.diagnostics.push(document.locate(Problem::warning(opening, cause, remedy)));
            }
        }
    }
}

fn parts(names: &mut NameResolver<'_>, text: &str) -> Vec<SpeechPart> {
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some(open) = text[done..].find('{').map(|offset| done + offset) {
        let Some(close) = text[open..].find('}').map(|offset| open + offset) else {
            names.report(Problem::warning(Span::new(open..text.len()), "This { is never closed", "Add a }."));
            break;
        };
        let inner = text[open + 1..close].trim();
        let role = ExprRole::named(inner);
        if let Some(role) = role.filter(|&role| !ExprContext::Step.has(role)) {
            let cause = format!("A behaviour has no {}, so this always reads \"you\"", quoted(role.word()));
            names.report(Problem::warning(Span::new(open..close + 1), cause, "Write {target}, {self} or {user}."));
        }
        let start = close - text[open + 1..close].trim_start().len();
        let word = SpannedName { text: inner.trim_matches('`'), span: Span::new(start..start + inner.len()) };
        let party = role.map(PartyRef::Role).or_else(|| names.holder(word));
        parts.push(SpeechPart::Text(text[done..open].to_owned()));
        parts
            .push(party.map_or_else(|| SpeechPart::Value(names.expression(text, open + 1..close)), SpeechPart::NameOf));
        done = close + 1;
    }
    parts.push(SpeechPart::Text(text[done..].to_owned()));
    parts
}
