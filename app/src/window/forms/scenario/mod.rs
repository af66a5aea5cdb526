//! The scenario editor: the stage itself, with tools that place, turn and resize things on it.

mod controls;
mod exposure;
mod forecast;
mod inspector;
mod things;

use egui::{Align, Frame, Layout, Margin, Pos2, Ui, Vec2};
use forecast::Forecast;
use mien_model::unstable::format::Kind;
use mien_model::unstable::ids::free_name;
use mien_model::unstable::json::{self, Edit, Pointer};
use mien_model::unstable::program::{Renames, Scenario};
use mien_model::unstable::project::Document;
use mien_model::unstable::runner;
use mien_model::unstable::scene::Setup;
use mien_widgets::controls::{Button, empty_state, segmented, short_hint};
use mien_widgets::stage::{self, Action, Mode, Outline, Scene, StageState};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};
use serde_json::{Value, json};
use things::{Sort, Staged, Thing};

use super::Form;
use crate::editor::{Change, assets};
use crate::window::Cx;
use crate::window::command::CanvasCommand;
use crate::window::panels::stage::{LiveStage, point, show_question};

#[derive(Default)]
pub struct ScenarioEditor {
    page: Page,
    forecast: Forecast,
    live: LiveStage,
    editing: StageState,
    /// What a click on the stage places. With none, it selects.
    tool: Option<Sort>,
    selection: Option<Thing>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Watch,
    Edit,
    Controls,
}

impl ScenarioEditor {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Some(scenario) = cx.draft().scenarios.get(document.name()) else { return };
        let is_running = cx.view.scene.scenario_name.as_ref() == Some(document.name());
        if is_running && self.live.open_large(ui, cx) {
            self.page = Page::Watch;
        }
        Frame::new()
            .inner_margin(Margin::symmetric(space::S as i8, space::XS as i8))
            .show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui, is_running)));
        let form = Form::new(cx, document, Pointer::default());
        if self.page == Page::Controls {
            if let Some(level) = exposure::show(ui, &form, scenario, &mut self.forecast) {
                self.page = Page::Watch;
                start(cx, document, Some(level));
            }
            return;
        }
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, Theme::of(ui.ctx()).canvas);
        if self.page == Page::Edit {
            self.edit(ui, &form, scenario);
        } else if self.is_watching(cx, document) {
            let stage = self.live.show_scene(ui, cx);
            show_question(ui, cx, stage);
        } else if empty_state(ui, Icon::Scenario, "Another scenario is running.", Some("Run this one")) {
            start(cx, document, None);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, is_running: bool) {
        ui.spacing_mut().item_spacing.x = space::XS;
        if let Some(choice) = segmented(ui, &["Watch", "Edit", "Controls and levels"], self.page as usize) {
            (self.page, self.tool) = ([Page::Watch, Page::Edit, Page::Controls][choice], None);
        }
        if self.page == Page::Edit {
            ui.add_space(space::S);
            for tool in [None].into_iter().chain(Sort::PLACED.map(Some)) {
                let (icon, label) = tool.map_or((Icon::Pointer, "Select".to_owned()), |sort| {
                    (sort.icon(), format!("Place {}", sort.noun()))
                });
                if ui.add(Button::icon(icon, &label).selected(self.tool == tool)).clicked() {
                    self.tool = tool;
                }
            }
        } else if is_running && self.page == Page::Watch {
            ui.add_space(space::S);
            self.live.show_switch(ui);
        }
        let advice = match self.tool {
            _ if self.page == Page::Watch => self.live.advice().to_owned(),
            _ if self.page == Page::Controls => "This is what a therapist gets.".to_owned(),
            Some(sort) => format!("Click or drag on the ground to place a new {}.", sort.noun()),
            None => "Drag things to move them, and their handles to turn and resize.".to_owned(),
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            short_hint(ui, &advice);
        });
    }

    fn edit(&mut self, ui: &mut Ui, form: &Form<'_>, scenario: &Scenario) {
        let staged = Staged::new(scenario);
        let accent = Theme::of(ui.ctx()).accent;
        let (shapes, figures, legs) = (staged.shapes(), staged.figures(form.cx.draft(), accent), staged.legs(accent));
        let scene = Scene {
            ground_m: point(scenario.size_m).to_vec2(),
            shapes: &shapes,
            figures: &figures,
            relations: &legs,
            ..Scene::default()
        };
        self.editing.selection = self.selection.as_ref().and_then(|thing| staged.on_stage(thing));
        let mode = if self.tool.is_some() { Mode::Place(Outline::Rectangle) } else { Mode::Edit };
        let place = |id: u64, fields: Vec<(&str, Value)>| {
            let Some(thing) = staged.thing(id) else { return };
            let entry = Form { pointer: thing.pointer(), ..*form };
            let is_news = |(key, value): &(&str, Value)| match thing.sort {
                Sort::Door => *key == "at",
                _ => *value != json!(0) || entry.get(key).is_some(),
            };
            let edits = fields.into_iter().filter(is_news).map(|(key, value)| Edit::Set(entry.pointer.key(key), value));
            form.cx.apply(entry.change("Place", edits));
        };
        for action in stage::show(ui, ui.available_size(), &mut self.editing, scene, mode).actions {
            match action {
                Action::Select(selected) => {
                    self.selection = selected
                        .and_then(|(stage::Thing::Shape(id) | stage::Thing::Figure(id))| staged.thing(id).cloned());
                }
                Action::PlaceShape { id, placement } => {
                    place(
                        id,
                        vec![
                            ("at", pair(placement.center_m.to_vec2())),
                            ("size", pair(placement.size_m)),
                            ("turn", degrees(placement.rotation_rad)),
                        ],
                    );
                }
                Action::PlaceFigure { id, pos_m, facing_rad } => {
                    place(id, vec![("at", pair(pos_m.to_vec2())), ("turn", degrees(facing_rad))])
                }
                Action::Add { center_m, size_m } => {
                    if let Some(sort) = self.tool.take() {
                        self.add(form, sort, center_m, size_m);
                    }
                }
                Action::MoveUser(_) | Action::ClickFigure(_) => {}
            }
        }
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.tool = None;
        }
    }

    fn add(&mut self, form: &Form<'_>, sort: Sort, at_m: Pos2, size_m: Option<Vec2>) {
        let (cx, map) = (form.cx, form.at(sort.key()));
        // A crowd's name is its members' too, with a number.
        let wanted = if sort == Sort::Crowd { "visitor".to_owned() } else { format!("{} 1", sort.noun()) };
        let name = free_name(&wanted, |name| map.get(name).is_some());
        let mut change = Change::new(format!("Add {name}"));
        let watched =
            cx.subject.file.as_deref().and_then(|path| cx.editor.document(path)).map(|document| &**document.name());
        let character = watched.or(cx.draft().characters.names().next()).unwrap_or("person");
        if matches!(sort, Sort::Character | Sort::Crowd)
            && let Ok(path) = assets::new_path(cx.editor.project(), Kind::Character, character)
        {
            change = change.write(&path, assets::template(Kind::Character));
        }
        let (at, size) = (pair(at_m.to_vec2()), pair(size_m.unwrap_or(sort.usual_size_m())));
        let entry = match sort {
            Sort::Character => json!({"character": character, "at": at}),
            Sort::Crowd => json!({"count": 10, "types": {character: 1}, "at": at, "size": size}),
            Sort::Door | Sort::Stop => json!({"at": at}),
            Sort::Ground => json!({"at": at, "size": size, "cost": 3}),
            _ => json!({"at": at, "size": size}),
        };
        cx.apply(change.edit(form.document.path(), [Edit::Set(map.pointer.key(&name), entry)]));
        self.selection = Some(Thing { sort, name });
    }

    fn removable_selection(&self) -> Option<&Thing> {
        self.selection.as_ref().filter(|thing| self.page == Page::Edit && thing.sort != Sort::User)
    }

    pub fn refusal(&self, command: CanvasCommand) -> Option<&'static str> {
        match command {
            CanvasCommand::Delete | CanvasCommand::Duplicate => {
                self.removable_selection().is_none().then_some("Choose Edit, and select something on the stage.")
            }
            CanvasCommand::Fit => None,
            _ => Some("This is for a machine. Open one first."),
        }
    }

    pub fn run(&mut self, command: CanvasCommand, cx: Cx<'_>, document: &Document) {
        match (command, self.removable_selection().cloned()) {
            (CanvasCommand::Delete, Some(thing)) => Form::new(cx, document, thing.pointer()).remove(),
            (CanvasCommand::Duplicate, Some(thing)) => {
                self.duplicate(&Form::new(cx, document, Pointer::to([thing.sort.key()])), &thing)
            }
            (CanvasCommand::Fit, _) => {
                self.live.fit();
                self.editing.fit();
            }
            _ => {}
        }
    }

    /// The copy stands a metre to the south-east.
    fn duplicate(&mut self, map: &Form<'_>, thing: &Thing) {
        let Some(mut copy) = map.get(&thing.name).map(json::Node::to_value) else { return };
        for coordinate in copy.get_mut("at").and_then(Value::as_array_mut).into_iter().flatten() {
            *coordinate = json::number(((coordinate.as_f64().unwrap_or_default() + 1.0) * 100.0).round() / 100.0);
        }
        let name = free_name(&thing.name, |name| map.get(name).is_some());
        map.cx.apply(map.at(&thing.name).change("Duplicate", [Edit::Set(map.pointer.key(&name), copy)]));
        self.selection = Some(Thing { sort: thing.sort, name });
    }

    /// Whether its tab shows the run.
    pub fn is_watching(&self, cx: Cx<'_>, document: &Document) -> bool {
        self.page == Page::Watch && cx.view.scene.scenario_name.as_ref() == Some(document.name())
    }

    pub fn reveal(&mut self, pointer: &Pointer) {
        let sort = Sort::PLACED.into_iter().find(|sort| pointer.key_at(0) == Some(sort.key()));
        self.selection = sort.zip(pointer.key_at(1)).map(|(sort, name)| Thing { sort, name: name.to_owned() });
        if self.selection.is_some() {
            self.page = Page::Edit;
        } else if pointer.key_at(0).is_some_and(|key| exposure::KEYS.contains(&key)) {
            self.page = Page::Controls;
        }
    }

    pub fn follow(&mut self, scenario: &str, renames: &Renames) {
        if let Some(thing) = &mut self.selection
            && let Some(space) = thing.sort.space(scenario)
        {
            thing.name = renames.follow(space.of(&thing.name)).name.to_string();
        }
    }
}

/// At a level, the user sets out along the route.
fn start(cx: Cx<'_>, document: &Document, level: Option<usize>) {
    let setup =
        Setup { scenario: Some(document.name().clone()), level, walks_route: level.is_some(), ..Setup::default() };
    cx.run(runner::Command::Restart(setup));
    cx.run(runner::Command::Play(true));
}

/// To the centimetre.
fn pair(metres: Vec2) -> Value {
    [metres.x, metres.y].into_iter().map(|value| json::number((f64::from(value) * 100.0).round() / 100.0)).collect()
}

fn degrees(radians: f32) -> Value {
    json::number(f64::from(radians).to_degrees().round().rem_euclid(360.0))
}
