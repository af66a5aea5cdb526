use egui::{Event, Key, Modifiers, Ui, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mien_widgets::Icon;
use mien_widgets::controls::*;

use crate::driver::{self, Driver};

const PANEL_WIDTH: f32 = 280.0;

/// A narrow panel that records all that a control returns.
fn form<T: 'static>(mut show: impl FnMut(&mut Ui) -> Option<T> + 'static) -> Harness<'static, Vec<T>> {
    driver::window(vec2(PANEL_WIDTH, 600.0), 1.0, Vec::new(), move |ui, results| {
        let result = show(ui);
        results.extend(result);
        ui.add(Button::secondary("Elsewhere"));
    })
}

fn expression_form() -> Harness<'static, Vec<String>> {
    let names = ["target_sees_me", "target_distance", "is tired"]
        .map(|name| NameCompletion { name: name.into(), ..Default::default() });
    let check =
        |text: &str| if text.ends_with('+') { Err("Expected a value".into()) } else { Ok(Some("true now".into())) };
    let mut form = form(move |ui| ExpressionField::new("Only when", "", &names, &check).show(ui));
    form.click("Only when");
    form
}

#[test]
fn a_slider_drag_reports_changes_and_then_one_ending() {
    let mut form = form(|ui| SliderRow::new("Openness", 50.0, 0.0..=100.0).show(ui));
    let track = form.rect("Openness");
    form.drag(track.center(), track.right_center() + vec2(30.0, 0.0));
    let edits = std::mem::take(form.state_mut());
    let (last, earlier) = edits.split_last().unwrap();
    assert_eq!(*last, NumberEdit::Finished(100.0));
    assert!(!earlier.is_empty() && earlier.iter().all(|edit| matches!(edit, NumberEdit::Changed(_))));

    form.pull(track.center(), track.left_center());
    form.press(Key::Escape);
    form.let_go(track.left_center());
    assert!(form.state().ends_with(&[NumberEdit::Changed(0.0), NumberEdit::Cancelled]));
}

#[test]
fn a_slider_takes_keys_and_typed_numbers() {
    let mut form = form(|ui| SliderRow::new("Weight", 0.2, -1.0..=1.0).show(ui));
    form.press(Key::Tab);
    form.press(Key::ArrowRight);
    form.press(Key::Home);
    for typed in ["0,75", "9", "NaN", "abc"] {
        form.click("Weight value");
        form.enter(typed);
    }
    assert_eq!(*form.state(), [0.3, -1.0, 0.75, 1.0].map(NumberEdit::Finished));
}

#[test]
fn a_number_field_steps_and_cancels() {
    let mut form = form(|ui| NumberField::new("Reach", 2.0).step(0.5).show(ui));
    form.click("Reach");
    form.press(Key::ArrowUp);
    form.write("7");
    form.press(Key::Escape);
    assert_eq!(*form.state(), [NumberEdit::Finished(2.5), NumberEdit::Cancelled]);
}

#[test]
fn a_text_field_commits_on_enter_and_blur_and_reverts_on_escape() {
    let mut form = form(|ui| TextField::new("Name", "").show(ui));
    form.click("Name");
    form.enter("Zoë");
    form.click("Name");
    form.write("never");
    form.press(Key::Escape);
    form.click("Name");
    form.write("挨拶する");
    form.click("Elsewhere");
    form.click("Name");
    form.press(Key::Enter);
    assert_eq!(*form.state(), ["Zoë", "挨拶する"]);
}

#[test]
fn shift_enter_starts_a_line_in_a_multiline_field() {
    let mut form = form(|ui| TextField::new("Note", "").multiline(3).show(ui));
    form.click("Note");
    form.write("one");
    form.press_with(Modifiers::SHIFT, Key::Enter);
    form.enter("two");
    assert_eq!(*form.state(), ["one\ntwo"]);
}

#[test]
fn the_picker_works_by_keyboard_and_by_pointer() {
    let names = ["greet", "walk away", "wave"];
    let mut form =
        form(move |ui| NamePicker::new("Does", Some("greet")).allow_new().allow_none("Nothing").show(ui, &names));
    form.press(Key::Tab);
    form.press(Key::Enter);
    form.write("wa");
    form.press(Key::ArrowDown);
    form.press(Key::Enter);
    form.press(Key::Enter);
    form.enter("bow");
    form.click("Does");
    form.click("Nothing");
    form.click("Does");
    form.press(Key::Escape);
    assert_eq!(*form.state(), [Pick::Name("wave".into()), Pick::New("bow".into()), Pick::None]);
    assert!(!form.has("Search Does"));
}

#[test]
fn an_expression_completes_names_and_quotes_those_with_spaces() {
    let mut form = expression_form();
    form.write("Zoë and tir");
    form.press(Key::Tab);
    form.write(" or targ");
    form.press(Key::ArrowDown);
    form.press(Key::Enter);
    form.write(" < 2 or sees");
    form.click("target_sees_me");
    form.press(Key::Enter);
    assert_eq!(*form.state(), ["Zoë and `is tired` or target_distance < 2 or target_sees_me"]);
}

#[test]
fn an_expression_shows_errors_as_they_are_typed() {
    let mut form = expression_form();
    form.write("1 +");
    assert!(form.has("Expected a value"));
    form.write(" t");
    assert!(form.shows("true now") && form.has("target_distance"));
    form.press(Key::Escape);
    assert!(!form.has("target_distance") && form.get_by_label("Only when").is_focused());
    form.press(Key::Escape);
    assert!(form.state().is_empty());
}

#[test]
fn the_palette_filters_and_refuses_what_is_disabled() {
    let item = |label: &str, reason: Option<&str>| PaletteItem {
        label: label.into(),
        disabled_reason: reason.map(Into::into),
        ..Default::default()
    };
    let items = [item("Save", None), item("Undo", Some("Nothing to undo")), item("Save all", None)];
    let mut palette = CommandPalette::default();
    palette.open();
    let mut form = form(move |ui| palette.show(ui.ctx(), &items));
    form.enter("undo");
    assert!(form.state().is_empty() && form.shows("Nothing to undo"));
    form.press_with(Modifiers::COMMAND, Key::A);
    form.enter("svl");
    assert_eq!(*form.state(), [2]);
    assert!(!form.has("Search or run"));
}

#[test]
fn a_disabled_button_says_why() {
    let mut form =
        form(|ui| ui.add(Button::primary("Run").disabled(Some("Fix the errors first"))).clicked().then_some(()));
    form.send([Event::PointerMoved(form.at("Run"))]);
    form.run_steps(40);
    assert!(form.has("Fix the errors first"));
    form.click("Run");
    assert!(form.state().is_empty());
}

#[test]
fn small_controls_report_what_was_clicked() {
    let mut form = form(|ui| {
        let tabs = ["a", "b"].map(|title| TabLabel { title, ..Default::default() });
        let results = [
            tab_strip(ui, &tabs, Some(0)).map(|action| format!("{action:?}")),
            segmented(ui, &["Chance", "Flow"], 0).map(|index| format!("segment {index}")),
            toggle(ui, "Snap", false).map(|is_on| format!("snap {is_on}")),
            Chip::new("shy").removable().show(ui).removed.then(|| "removed".into()),
            banner(ui, MessageLevel::Warning, "Changed on disk", &["Keep", "Reload"])
                .map(|index| format!("action {index}")),
            empty_state(ui, Icon::Cast, "Nobody is here.", Some("Add")).then(|| "added".into()),
        ];
        results.into_iter().flatten().next()
    });
    for label in ["Tab b", "Close a", "Chance", "Flow", "Snap", "Remove shy", "Reload", "Add"] {
        form.click(label);
    }
    assert_eq!(*form.state(), ["Select(1)", "Close(0)", "segment 1", "snap true", "removed", "action 1", "added"]);
}

#[test]
fn long_text_stays_inside_a_narrow_panel() {
    let long = "a name that goes on far longer than any side panel could ever hold";
    let form = form(move |ui| {
        heading(ui, long, long);
        section(ui, long);
        ui.add(TreeRow::new(Icon::Machine, long).unsaved(true).problem(Some(MessageLevel::Error)));
        row(ui, long, |ui| NamePicker::new("Does", Some(long)).show(ui, &[long]));
        SliderRow::new(long, f64::NAN, 1.0..=1.0).show(ui);
        card(ui, |ui| chance_bar(ui, long, f32::NAN));
        segmented(ui, &[long, long], 0);
        banner(ui, MessageLevel::Error, long, &[long]);
        Chip::new(long).removable().show(ui);
        None::<()>
    });
    let rects: Vec<_> =
        form.painted_text().iter().map(|text| text.visual_bounding_rect()).filter(|rect| rect.is_positive()).collect();
    assert!(rects.len() >= 12);
    for (index, rect) in rects.iter().enumerate() {
        assert!(rect.left() >= 0.0 && rect.right() <= PANEL_WIDTH, "{rect}");
        assert!(rects[..index].iter().all(|other| !other.intersects(*rect)), "{rect}");
    }
}

#[test]
fn a_toolbar_hint_with_too_little_room_takes_two_lines_and_no_more_height() {
    let height_of = |sentence: &'static str| form(move |ui| Some(short_hint(ui, sentence).rect.height())).state()[0];
    let long = "Drag things to move them, and their handles to turn and resize.";
    assert!(height_of("Drag things.") < 20.0);
    assert_eq!(height_of(long), mien_widgets::theme::space::CONTROL);
}

#[test]
fn a_typed_number_is_never_shown_as_another() {
    use mien_widgets::numbers::{brief, exact, fixed, within};
    let values = [0.008, 0.125, 0.1 + 0.2, -0.0, 2.0 / 3.0, 1.0 / 120.0, 1200.0];
    assert_eq!(values.map(brief), ["0.008", "0.125", "0.3", "0", "0.67", "0.0083", "1200"]);
    assert_eq!([fixed(0.8, 2), fixed(0.008, 2), exact(0.00012345678)], ["0.80", "0.008", "0.00012345678"]);
    assert_eq!([0.0004, 0.00004, 53.123456].map(|value| within(value, 6)), ["0.0004", "4e-5", "~53.12"]);
}
