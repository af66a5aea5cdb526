//! What is said in the user's conversations, and the box in which they answer.

use egui::{Key, RichText, ScrollArea, TextEdit, Ui, vec2};
use mien_base::ids::{Id, Name, PersonId};
use mien_base::time::{clock, seconds};
use mien_program::files::format::ProfileKind;
use mien_sim::mind::EARSHOT_M;
use mien_sim::protocol::Stimulus;
use mien_widgets::Theme;
use mien_widgets::controls::{Button, hint, short_hint};
use mien_widgets::theme::{font, space};

use crate::window::context::Cx;
use crate::window::shared::ui_helpers::from_right;

const MAX_EMOTICONS: usize = 8;
const LONGEST_LINE: usize = 500;

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let height = ui.available_height() - space::CONTROL - space::S;
    ui.spacing_mut().item_spacing.y = space::XS;
    let log =
        ScrollArea::vertical().max_height(height).min_scrolled_height(0.0).auto_shrink(false).stick_to_bottom(true);
    log.show(ui, |ui| lines(ui, cx));
    from_right(ui, |ui| entry(ui, cx));
}

fn lines(ui: &mut Ui, cx: Cx<'_>) {
    let theme = Theme::of(ui.ctx());
    if cx.view.chat.lines.is_empty() {
        hint(ui, "Go up to someone on the stage, and type. An emoticon changes how your own figure carries itself.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 0.0;
    for line in &cx.view.chat.lines {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(clock(seconds(line.tick))).color(theme.muted));
            let (speaker, color) = line.speaker.as_deref().map_or(("You", theme.accent), |name| (name, theme.text));
            ui.label(RichText::new(speaker).font(font::strong()).color(color));
            ui.label(&*line.text);
        });
    }
}

fn entry(ui: &mut Ui, cx: Cx<'_>) {
    let id = ui.id().with("typed");
    let mut typed: String = ui.data(|memory| memory.get_temp(id)).unwrap_or_default();
    let say = |text: &str| cx.stimulate(Stimulus::Say { text: text.trim().into(), to: addressee(cx, text).cloned() });
    ui.spacing_mut().item_spacing.x = space::XS;
    let temporary =
        cx.view.scene.program.profiles.iter().filter(|(.., profile)| profile.kind == ProfileKind::Temporary);
    let emoticons: Vec<_> =
        temporary.filter_map(|(_, name, profile)| Some((name, profile.emoticons.first()?))).collect();
    for (name, emoticon) in emoticons.into_iter().take(MAX_EMOTICONS).rev() {
        if ui.add(Button::secondary(emoticon).tooltip(&format!("Say it, and load “{name}”"))).clicked() {
            say(&format!("{} {emoticon}", std::mem::take(&mut typed)));
        }
    }
    if !cx.view.is_playing {
        short_hint(ui, "Paused");
    }
    let prompt = addressee(cx, "").map_or("Nobody is near enough to hear".to_owned(), |name| {
        format!("Say something to {name}, or name someone near")
    });
    let field = TextEdit::singleline(&mut typed).id(id.with("field")).hint_text(prompt).char_limit(LONGEST_LINE);
    let response = ui.add(field.margin(vec2(8.0, 4.0)).desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Say something"));
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !typed.trim().is_empty() {
        say(&std::mem::take(&mut typed));
        response.request_focus();
    }
    ui.data_mut(|memory| memory.insert_temp(id, typed));
}

/// Whom a chat line is addressed to. Of those in earshot: the first that the text names, or else the selected
/// character, or else the nearest.
fn addressee<'a>(cx: Cx<'a>, text: &str) -> Option<&'a Name> {
    let (scene, figures) = (&cx.view.scene, &cx.view.figures);
    let distance_m =
        |person: PersonId| figures[person.index()].position_m.distance(figures[scene.user.index()].position_m);
    let can_hear = |&person: &PersonId| {
        person != scene.user && figures[person.index()].is_present && distance_m(person) <= EARSHOT_M
    };
    let nearest = || scene.people.ids().filter(can_hear).min_by(|&a, &b| distance_m(a).total_cmp(&distance_m(b)));
    let mentions = scene
        .people
        .ids()
        .filter(can_hear)
        .filter_map(|person| Some((mention(text, scene.people.name(person))?, person)));
    let named = mentions.min().map(|(_, person)| person);
    named.or(cx.subject.person.filter(can_hear)).or_else(nearest).map(|person| scene.people.name(person))
}

/// The offset of the first whole-word, case-insensitive match of `name` in `text`.
fn mention(text: &str, name: &str) -> Option<usize> {
    let (text, name) = (text.to_lowercase(), name.to_lowercase());
    let is_whole = |&at: &usize| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + name.len()..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(&name).map(|(at, _)| at).find(is_whole)
}
