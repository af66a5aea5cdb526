//! Tells what a file holds, and hands it to the reader for that.

use std::ops::Range;

use super::graph::SourceGraph;
use super::label_meaning::LabelMeaning;
use super::reactions;
use super::report::ImportReport;
use super::scan::{is_among, lines};
use super::{
    chances, completion, dot, dot_syntax, explicit, markup, matrix, mermaid, plantuml, plantuml_syntax, scxml,
};

pub struct SourceFile {
    /// Every place in it is where it is in the file.
    pub text: String,
    /// Each diagram, with its format if that is one that can be read.
    parts: Vec<(Range<usize>, Option<SourceFormat>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SourceFormat {
    Mermaid,
    Dot,
    PlantUml,
    Scxml,
    Chain,
    Matrix,
}

impl SourceFile {
    /// `is_named_as_table` settles it for rows of whole numbers, which could be a chain's or a matrix's.
    pub fn new(mut text: String, is_named_as_table: bool) -> Self {
        if text.contains('\r') && !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let whole = 0..text.len();
        let as_table = is_named_as_table.then_some(SourceFormat::Matrix);
        let is_chain = || explicit::is_chain(&text).then_some(SourceFormat::Chain);
        if let Some(format) = by_header(&text).or(as_table).or_else(is_chain) {
            return Self { text, parts: vec![(whole, Some(format))] };
        }
        let fenced = markup::fenced_diagrams(&mut text);
        let part = |block: markup::FencedDiagram| {
            let by_language = match &*block.language {
                "scxml" => Some(SourceFormat::Scxml),
                language => is_among(language, "plantuml puml uml").then_some(SourceFormat::PlantUml),
            };
            (block.content.clone(), by_header(&text[block.content]).or(by_language))
        };
        let mut parts: Vec<_> = fenced.into_iter().map(part).collect();
        if parts.is_empty() {
            parts.extend(plantuml_syntax::diagrams(&text).into_iter().map(|it| (it, Some(SourceFormat::PlantUml))));
        }
        if parts.is_empty() {
            let is_matrix = || matrix::may_be_matrix(&text).then_some(SourceFormat::Matrix);
            parts.push((whole, scxml::is_scxml(&text).then_some(SourceFormat::Scxml).or_else(is_matrix)));
        }
        Self { text, parts }
    }

    pub fn is_chain(&self) -> bool {
        self.parts[0].1 == Some(SourceFormat::Chain)
    }

    /// Whether its content alone shows a diagram or a transition matrix, as no table of people would.
    pub fn is_machine(&self) -> bool {
        self.parts.iter().any(|(_, format)| match format {
            None => false,
            Some(SourceFormat::Chain | SourceFormat::Matrix) => matrix::is_matrix(&self.text),
            Some(_) => true,
        })
    }

    /// Reads the first state diagram or, failing that, the first part that can be a machine.
    pub fn read<'a>(
        &'a self,
        labels: Option<LabelMeaning>,
        graph: &mut SourceGraph<'a>,
        report: &mut ImportReport<'a>,
    ) {
        let parts = || self.parts.iter().map(|(range, format)| (&self.text[range.clone()], *format)).enumerate();
        let readable = parts().filter_map(|(index, (text, format))| Some((index, text, format?)));
        let chosen = readable.min_by_key(|&(_, text, format)| match format {
            SourceFormat::Mermaid if mermaid::is_state_diagram(text) => 0,
            SourceFormat::Scxml => 0,
            SourceFormat::PlantUml if plantuml_syntax::is_state_diagram(text) => 0,
            SourceFormat::PlantUml => 2,
            _ => 1,
        });
        let Some((chosen, text, format)) = chosen else { return refuse(&self.text[self.parts[0].0.clone()], report) };
        for (_, (other, _)) in parts().filter(|(index, _)| *index != chosen) {
            let remedy = "A machine is made from one diagram. Put this one in a file of its own to import it.";
            report.warning(lines(other).next().unwrap_or(other), "This other diagram is not read", remedy);
        }
        match format {
            SourceFormat::Chain => return explicit::chain(graph, report),
            SourceFormat::Matrix => return matrix::read(text, graph, report),
            SourceFormat::Mermaid => mermaid::read(text, graph, report),
            SourceFormat::Dot => dot::read(text, graph, report),
            SourceFormat::PlantUml => plantuml::read(text, graph, report),
            SourceFormat::Scxml => scxml::read(text, graph, report),
        }
        // SCXML says which are its events and conditions, and has no place for a chance.
        if !report.has_errors() && format != SourceFormat::Scxml {
            let is_mermaid_states = format == SourceFormat::Mermaid && mermaid::is_state_diagram(text);
            let usual = match format {
                SourceFormat::PlantUml => Some(LabelMeaning::Events),
                _ if is_mermaid_states => None,
                _ => Some(LabelMeaning::Names),
            };
            read_labels(labels, usual, graph, report);
        } else if labels == Some(LabelMeaning::Names) && format == SourceFormat::Scxml {
            report.warning(
                "",
                "SCXML has no labels, so its events are kept",
                "Remove each \"on\" that you do not want.",
            );
        }
        if !report.has_errors() {
            completion::wait_for_inner_ends(
                graph,
                format == SourceFormat::PlantUml || graph.labels == Some(LabelMeaning::Events),
            );
            graph.nest(report);
        }
    }
}

/// `asked` is what the user says that the labels are, and `usual` what the format does. With neither, they show it.
fn read_labels(
    asked: Option<LabelMeaning>,
    usual: Option<LabelMeaning>,
    graph: &mut SourceGraph<'_>,
    report: &mut ImportReport<'_>,
) {
    graph.join_anywhere();
    if asked.or(usual) != Some(LabelMeaning::Names) {
        reactions::read_timers(graph);
    }
    chances::read(graph, report);
    if report.has_errors() {
        return;
    }
    let shown = || if reactions::is_statechart(graph) { LabelMeaning::Events } else { LabelMeaning::Names };
    let meaning = asked.or(usual).unwrap_or_else(shown);
    graph.labels = reactions::has_choice(graph).then_some(meaning);
    reactions::warn_of_actions(graph, meaning, report);
    if meaning == LabelMeaning::Events {
        reactions::read_events(graph, asked.is_some(), report);
    } else if asked.or(usual).is_none() {
        reactions::warn_of_names(graph, report);
    }
}

fn by_header(text: &str) -> Option<SourceFormat> {
    let mermaid = || mermaid::is_mermaid(text).then_some(SourceFormat::Mermaid);
    dot_syntax::is_dot(text).then_some(SourceFormat::Dot).or_else(mermaid)
}

fn refuse(text: &str, report: &mut ImportReport<'_>) {
    let at = mermaid::header(text).unwrap_or_default();
    if text.contains("endmodule") {
        let remedy = "Build it with PRISM's -exportmodel NAME.tra,lab, and import the .tra.";
        return report.error(at, "This is a program in the PRISM language, not an explicit chain", remedy);
    }
    let remedy = "Give a Mermaid or PlantUML state diagram, a Mermaid flowchart, a DOT graph, SCXML, a transition \
        matrix as CSV, or a PRISM or Storm .tra.";
    report.error(at, "There is no diagram or chain here that can be a machine", remedy);
}
