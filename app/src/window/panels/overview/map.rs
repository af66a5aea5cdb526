//! The map of the scene or of one character, which glows with what is live.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use egui::{RichText, Ui};
use mien_base::ids::{CharacterId, Name};
use mien_debug::map::{Audience, Link, MapNode, MindMap, Thing, ThingKind, Verb};
use mien_json::diagnostic::capitalised;
use mien_program::defs::Program;
use mien_sim::scene::Scene;
use mien_widgets::charts::link_map::{self, Entry, LinkMap, MapZoom};
use mien_widgets::controls::{Button, NamePicker, Pick, empty_state};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::{filter_field, open, toolbar};
use crate::window::context::{Cx, Request};
use crate::window::panels::mind::NOBODY;
use crate::window::shared::display;

const WHOLE_SCENE: &str = "The whole scene";
const SELECTED: &str = "The selected person";
const HELP: &str = "Hover to see a thing's links, and right-click to keep them. Click to open it.";
const LEGEND: [(&str, Verb); 6] = [
    ("sends", Verb::Sends),
    ("hears", Verb::Hears),
    ("reads", Verb::Reads),
    ("writes", Verb::Writes),
    ("goals", Verb::Starts),
    ("runs", Verb::Runs),
];

#[derive(Default)]
pub struct MapPage {
    extent: Extent,
    filter: String,
    selected: Option<Thing>,
    zoom: MapZoom,
    drawn: Drawn,
}

#[derive(Default)]
enum Extent {
    #[default]
    Scene,
    SelectedPerson,
    Character(Name),
}

/// A map in the widget's terms, with all that it was made from.
#[derive(Default)]
struct Drawn {
    program: Weak<Program>,
    /// The scenario, if the map is of the scene.
    scenario: Option<Option<Name>>,
    characters: BTreeSet<CharacterId>,
    map: MindMap,
    nodes: Vec<link_map::Node>,
    links: Vec<link_map::Link>,
    filter: Option<String>,
    columns: Vec<Vec<Entry>>,
}

impl MapPage {
    pub fn audience(&self, focus: Option<&Name>) -> Audience {
        match (&self.extent, focus) {
            (Extent::Character(name), _) => Audience::Character(name.clone()),
            (Extent::SelectedPerson, Some(name)) => Audience::Person(name.clone()),
            _ => Audience::Everyone,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let scene = &cx.view.scene;
        if matches!(&self.extent, Extent::Character(name) if scene.program.characters.id(name).is_none()) {
            self.extent = Extent::Scene;
        }
        toolbar(ui, |ui| self.show_controls(ui, cx));
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, Theme::of(ui.ctx()).canvas);
        let character = match &self.extent {
            Extent::Scene => None,
            Extent::Character(name) => scene.program.characters.id(name),
            Extent::SelectedPerson => match cx.subject.person.and_then(|person| scene.people[person].character) {
                None => {
                    empty_state(ui, Icon::Character, NOBODY, None);
                    return;
                }
                character => character,
            },
        };
        self.drawn.update(scene, character, &self.filter);
        let Drawn { map, nodes, links, columns, .. } = &self.drawn;
        if columns.is_empty() {
            let why = if nodes.is_empty() { display::nobody_here(scene) } else { "Nothing here has this in its name." };
            empty_state(ui, Icon::Search, why, None);
            return;
        }
        let liveness = cx.view.overview.liveness.as_ref();
        let count = |node: &MapNode| liveness.map_or(0, |liveness| liveness.count(&node.thing));
        let counts: Vec<_> = map.nodes.iter().map(count).collect();
        let mut selected = map.nodes.iter().position(|node| Some(&node.thing) == self.selected.as_ref());
        let opened = LinkMap { nodes, links, columns, counts: &counts }.show(ui, &mut selected, &mut self.zoom);
        self.selected = selected.map(|index| map.nodes[index].thing.clone());
        match opened.map(|index| &map.nodes[index]) {
            Some(MapNode { site: Some(site), .. }) => open(cx, site),
            Some(node) => cx.ask(Request::Status(format!("The {node} is built in, and has no file"))),
            None => {}
        }
    }

    fn show_controls(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let names: Vec<_> =
            [WHOLE_SCENE, SELECTED].into_iter().chain(cx.view.scene.program.characters.names()).collect();
        let current = match &self.extent {
            Extent::Scene => WHOLE_SCENE,
            Extent::SelectedPerson => SELECTED,
            Extent::Character(name) => name,
        };
        if let Some(name) =
            NamePicker::new("What to map", Some(current)).width(160.0).show(ui, &names).and_then(Pick::into_name)
        {
            self.extent = match &*name {
                WHOLE_SCENE => Extent::Scene,
                SELECTED => Extent::SelectedPerson,
                name => Extent::Character(name.into()),
            };
            ui.ctx().request_repaint();
        }
        filter_field(ui, "Filter the map", &mut self.filter);
        for (icon, label, steps) in [(Icon::Minus, "Zoom the map out", -1), (Icon::Plus, "Zoom the map in", 1)] {
            if ui.add(Button::icon(icon, label)).clicked() {
                self.zoom.step(steps);
            }
        }
        if ui.add(Button::icon(Icon::Fit, "Fit the map's width")).clicked() {
            self.zoom.fit();
        }
        let theme = Theme::of(ui.ctx());
        ui.add_space(space::XS);
        let colors = LEGEND.map(|(word, verb)| (word, theme.category(color(verb))));
        for (word, color) in colors.into_iter().chain([("● live", theme.ok)]) {
            ui.label(RichText::new(word).font(font::semibold(font::SMALL)).color(color));
        }
        Icon::Info.show(ui, space::ICON, theme.muted).on_hover_text(HELP);
    }
}

impl Drawn {
    /// With no character, the map is of the scene.
    fn update(&mut self, scene: &Scene, character: Option<CharacterId>, filter: &str) {
        let (program, scenario) =
            (Arc::downgrade(&scene.program), character.is_none().then(|| scene.scenario_name.clone()));
        let characters = character.map_or_else(|| MindMap::characters_in(scene), |id| [id].into());
        if !(self.program.ptr_eq(&program) && self.scenario == scenario && self.characters == characters) {
            let map =
                character.map_or_else(|| MindMap::of_scene(scene), |id| MindMap::of_character(&scene.program, id));
            let (nodes, links) = (map.nodes.iter().map(node).collect(), map.links.iter().map(link).collect());
            *self = Self { program, scenario, characters, map, nodes, links, filter: None, columns: Vec::new() };
        }
        if self.filter.as_deref() != Some(filter) {
            let columns = self.map.columns(filter).into_iter().map(|sections| {
                let entries = sections.into_iter().flat_map(|section| {
                    [Entry::Heading(section.heading)].into_iter().chain(section.nodes.into_iter().map(Entry::Node))
                });
                entries.collect()
            });
            (self.columns, self.filter) = (columns.collect(), Some(filter.to_owned()));
        }
    }
}

fn node(node: &MapNode) -> link_map::Node {
    let icon = match node.thing.kind {
        ThingKind::Event => Icon::Event,
        ThingKind::Scenario => Icon::Scenario,
        ThingKind::Character => Icon::Character,
        ThingKind::FeelingRule | ThingKind::GoalRule | ThingKind::ActionRule => Icon::Rules,
        ThingKind::Goal => Icon::Goal,
        ThingKind::Machine => Icon::Machine,
        ThingKind::Behaviour => Icon::Behaviour,
        ThingKind::Fact => Icon::Note,
        ThingKind::Mood | ThingKind::Attitude => Icon::Chart,
    };
    link_map::Node { title: node.title.to_string(), icon, label: capitalised(&node.to_string()) }
}

/// The arrow points the way that the effect goes.
fn link(&Link { subject, verb, object }: &Link) -> link_map::Link {
    let [does, done] = verb.words();
    let (mut ends, mut tags) = ([subject, object], [format!("{does} it"), format!("{done} by it")]);
    if verb.is_incoming() {
        ends.reverse();
        tags.reverse();
    }
    link_map::Link { ends, tags, color: color(verb) }
}

/// Green is left for what is live.
fn color(verb: Verb) -> usize {
    match verb {
        Verb::Runs | Verb::Uses => 0,
        Verb::Sends => 1,
        Verb::Hears => 3,
        Verb::Starts | Verb::Keeps | Verb::Drops | Verb::Serves => 4,
        Verb::Writes => 5,
        Verb::Reads => 6,
    }
}
