//! The scenes that a visit can begin in.

use std::sync::Arc;

use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use mien_debug::runner::{Runner, View};
use mien_program::compile::compile;
use mien_program::defs::Program;
use mien_sim::scene::Setup;
use mien_therapy::{Client, Start};
use mien_widgets::stage3d::{Audience, CameraMode, can_draw};
use mien_widgets::theme::{font, space};
use mien_widgets::{Theme, text};

use crate::examples::Example;
use crate::window::shared::display;
use crate::window::shared::stage3d::Stage3d;

const WORDS_HEIGHT: f32 = 54.0;
const LEAST_WIDTH: f32 = 190.0;

#[derive(Default)]
pub struct Scenes {
    built_in: Vec<Start>,
    cards: Vec<Card>,
}

struct Card {
    start: Start,
    /// At the start of its middle level.
    still: View,
    stage: Stage3d,
}

impl Scenes {
    /// A scene of the open project takes the place of the built-in one that it is a copy of.
    pub fn offer(&mut self, project: Option<&Arc<Program>>) {
        if self.built_in.is_empty() {
            self.built_in =
                Example::all().flat_map(|example| Start::all_in(&compile(&example.project()).program)).collect();
        }
        let own = project.map(Start::all_in).unwrap_or_default();
        let others = self.built_in.iter().filter(|start| own.iter().all(|own| own.scene != start.scene));
        self.cards = own.iter().chain(others).cloned().map(Card::new).collect();
    }

    /// Gives the scene that was clicked.
    pub fn show(&mut self, ui: &mut Ui, client: &Client) -> Option<Start> {
        let columns = ((ui.available_width() / LEAST_WIDTH) as usize).clamp(1, self.cards.len().clamp(3, 4));
        let width = ((ui.available_width() + space::M) / columns as f32 - space::M).floor();
        let mut chosen = None;
        for row in self.cards.chunks_mut(columns) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = space::M;
                for card in row {
                    if card.show(ui, client, width) {
                        chosen = Some(card.start.clone());
                    }
                }
            });
        }
        chosen
    }
}

impl Card {
    fn new(start: Start) -> Self {
        let scenario = start.setup.scenario.as_ref().and_then(|name| start.program.scenarios.get(name));
        let level = scenario.map(|scenario| scenario.exposure.levels.len().div_ceil(2));
        let still = Runner::new(start.program.clone(), Setup { level, ..start.setup.clone() }).view();
        Self { start, still, stage: Stage3d::default() }
    }

    fn show(&mut self, ui: &mut Ui, client: &Client, width: f32) -> bool {
        let (theme, (id, rect)) =
            (Theme::of(ui.ctx()), ui.allocate_space(vec2(width, (width * 0.42).round().min(170.0) + WORDS_HEIGHT)));
        let picture = Rect::from_min_max(rect.min + vec2(6.0, 6.0), rect.max - vec2(6.0, WORDS_HEIGHT));
        ui.painter().rect_filled(rect, space::RADIUS_LARGE, theme.card);
        if can_draw(ui.ctx()) {
            let mut ui = ui.new_child(UiBuilder::new().id(id.with("picture")).max_rect(picture).disabled());
            ui.set_opacity(1.0);
            self.stage.draw(&mut ui, &self.still, None, CameraMode::FirstPerson, Audience::Client);
        }
        let response = ui.interact(rect, id, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Begin: {}", self.start.title)));
        let outline = if response.hovered() || response.has_focus() {
            Stroke::new(1.5, theme.accent)
        } else {
            Stroke::new(1.0, theme.border)
        };
        ui.painter().rect_stroke(rect, space::RADIUS_LARGE, outline, StrokeKind::Inside);

        let (exposure, room) =
            (&self.still.scene.scenario.exposure, rect.with_min_y(picture.bottom()).shrink2(vec2(space::M, 9.0)));
        let levels = display::counted(client.levels(&self.start.scene, exposure).len(), "level", "levels");
        let ceiling = if client.ceiling(&self.start.scene, exposure).is_empty() { "" } else { " · has a ceiling" };
        text::paint(ui.painter(), room, Align2::LEFT_TOP, &self.start.title, font::heading(), theme.text);
        text::paint(
            ui.painter(),
            room,
            Align2::LEFT_BOTTOM,
            &format!("{levels}{ceiling}"),
            font::regular(12.0),
            theme.muted,
        );
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }
}
