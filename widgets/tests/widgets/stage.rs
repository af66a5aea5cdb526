use std::f32::consts::FRAC_PI_2;

use egui::{Key, Modifiers, Pos2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mien_widgets::PanZoom;
use mien_widgets::stage2d::{
    self, Outline, Scene2d, ShapeTransform, Stage2dAction, Stage2dState, StageFigure, StageItem, StageMode, StageShape,
};

use crate::driver::{self, Driver};

const ZOOM: f32 = 20.0;
const WALL: ShapeTransform = ShapeTransform { center_m: pos2(20.0, 10.0), size_m: vec2(6.0, 2.0), rotation_rad: 0.0 };

struct Square {
    figures: Vec<StageFigure<'static>>,
    stage: Stage2dState,
    actions: Vec<Stage2dAction>,
}

fn open(mode: StageMode) -> Harness<'static, Square> {
    let figures = vec![
        StageFigure { id: 1, is_user: true, pos_m: pos2(5.0, 5.0), ..StageFigure::default() },
        StageFigure { id: 2, name: "Zoë", is_named: true, pos_m: pos2(10.0, 5.0), ..StageFigure::default() },
    ];
    let mut square = Square { figures, stage: Stage2dState::default(), actions: Vec::new() };
    square.stage.view = Some(PanZoom { center: pos2(15.0, 10.0), zoom: ZOOM });
    driver::window(vec2(800.0, 600.0), 1.0, square, move |ui, square| {
        let shapes = [StageShape { id: 7, placement: WALL, label: "north", ..StageShape::default() }];
        let scene =
            Scene2d { ground_m: vec2(30.0, 20.0), shapes: &shapes, figures: &square.figures, ..Scene2d::default() };
        square.actions.extend(stage2d::show(ui, ui.available_size(), &mut square.stage, scene, mode).actions);
    })
}

fn on_screen(window: &Harness<'_, Square>, x_m: f32, y_m: f32) -> Pos2 {
    window.at("Stage") + (pos2(x_m, y_m) - pos2(15.0, 10.0)) * ZOOM
}

#[test]
fn live_the_user_is_dragged_and_characters_are_clicked() {
    let mut window = open(StageMode::Live);
    let off_the_ground = on_screen(&window, -3.0, 8.0);
    window.pull(window.at("You"), off_the_ground);
    assert_eq!(window.state().actions.last(), Some(&Stage2dAction::MoveUser(pos2(0.0, 8.0))));
    window.press(Key::Escape);
    window.let_go(off_the_ground);
    window.click("Character Zoë");
    assert!(
        window.state().actions.ends_with(&[Stage2dAction::MoveUser(pos2(5.0, 5.0)), Stage2dAction::ClickFigure(2)])
    );
}

#[test]
fn a_shape_is_moved_resized_and_turned_by_one_action_each() {
    let mut window = open(StageMode::Edit);
    window.drag(window.at("Wall north"), on_screen(&window, 22.0, 13.0));
    window.drag(window.at("Resize handle 3"), on_screen(&window, 25.0, 12.0));
    window.drag(window.at("Turn handle"), on_screen(&window, 20.1, 16.0));
    window.pull(window.at("Wall north"), on_screen(&window, 3.0, 15.0));
    window.press(Key::Escape);
    window.let_go(on_screen(&window, 3.0, 15.0));
    let placed = |placement| Stage2dAction::PlaceShape { id: 7, placement };
    let expected = [
        Stage2dAction::Select(Some(StageItem::Shape(7))),
        placed(ShapeTransform { center_m: pos2(22.0, 13.0), ..WALL }),
        placed(ShapeTransform { center_m: pos2(21.0, 10.5), size_m: vec2(8.0, 3.0), ..WALL }),
        placed(ShapeTransform { rotation_rad: FRAC_PI_2, ..WALL }),
    ];
    assert_eq!(window.state().actions, expected);
}

#[test]
fn a_figure_is_moved_and_turned_by_pointer_and_by_keys() {
    let mut window = open(StageMode::Edit);
    window.drag(window.at("Character Zoë"), on_screen(&window, 12.0, 6.0));
    window.drag(window.at("Turn handle"), on_screen(&window, 10.0, 9.0));
    window.press_with(Modifiers::SHIFT, Key::ArrowLeft);
    window.press(Key::N);
    let placed = |x, y, facing_rad| Stage2dAction::PlaceFigure { id: 2, pos_m: pos2(x, y), facing_rad };
    let expected = [
        placed(12.0, 6.0, 0.0),
        placed(10.0, 5.0, FRAC_PI_2),
        placed(9.0, 5.0, 0.0),
        Stage2dAction::Select(Some(StageItem::Shape(7))),
    ];
    assert_eq!(window.state().actions[1..], expected);
}

#[test]
fn keys_move_nothing_off_the_ground() {
    let mut window = open(StageMode::Edit);
    window.state_mut().figures[1].pos_m = pos2(0.5, 5.0);
    window.step();
    window.click("Character Zoë");
    window.press_with(Modifiers::SHIFT, Key::ArrowLeft);
    assert_eq!(
        window.state().actions[1..],
        [Stage2dAction::PlaceFigure { id: 2, pos_m: pos2(0.0, 5.0), facing_rad: 0.0 }]
    );
}

#[test]
fn a_tool_places_by_click_and_by_drag() {
    let mut window = open(StageMode::Place(Outline::Rectangle));
    window.click_at(on_screen(&window, 3.0, 4.0));
    window.drag(on_screen(&window, 8.0, 16.0), on_screen(&window, 2.0, 12.0));
    let dragged = Stage2dAction::Add { center_m: pos2(5.0, 14.0), size_m: Some(vec2(6.0, 4.0)) };
    assert_eq!(window.state().actions, [Stage2dAction::Add { center_m: pos2(3.0, 4.0), size_m: None }, dragged]);
}

#[test]
fn the_stage_pans_and_fits() {
    let mut window = open(StageMode::Live);
    let before = window.at("You");
    window.drag(on_screen(&window, 10.0, 15.0), on_screen(&window, 12.0, 15.0));
    assert!(window.at("You").distance(before + vec2(2.0 * ZOOM, 0.0)) < 0.01);
    window.press(Key::F);
    assert_eq!(window.state().stage.view, None);
}

#[test]
fn a_huge_crowd_is_few_shapes_and_its_names_never_overlap() {
    let mut window = open(StageMode::Live);
    let person = |id: u64| {
        let pos_m =
            if id == 3 { pos2(f32::NAN, 1.0e30) } else { pos2((id % 100) as f32 * 0.3, (id / 100) as f32 * 0.2) };
        StageFigure { id, name: "Someone", is_named: true, speech: "Hello", pos_m, ..StageFigure::default() }
    };
    window.state_mut().figures.extend((3..10_000).map(person));
    window.run();
    assert!(window.output().shapes.len() < 300);
    assert!(window.has("You") && window.query_all_by_label_contains("Character").count() <= 150);
    let rects: Vec<_> = window.painted_text().iter().map(|text| text.visual_bounding_rect()).collect();
    assert!(rects.len() > 5);
    for (index, rect) in rects.iter().enumerate() {
        assert!(rects[..index].iter().all(|other| !other.intersects(*rect)));
    }
}

#[test]
fn each_of_a_large_crowd_is_a_round_dot_in_their_place_and_colour() {
    let figure = |id: u64| StageFigure {
        id,
        pos_m: pos2((id % 40) as f32, (id / 40) as f32),
        tint: Some(egui::Color32::from_rgb(id as u8, 9, 9)),
        ..StageFigure::default()
    };
    let (figures, mut state): (Vec<_>, _) = ((0..800).map(figure).collect(), Stage2dState::default());
    state.view = Some(PanZoom { center: pos2(20.0, 10.0), zoom: ZOOM });
    let scene = Scene2d { ground_m: vec2(40.0, 20.0), figures: &figures, ..Scene2d::default() };
    let mut output = egui::Context::default().run_ui(egui::RawInput::default(), |ui| {
        stage2d::show(ui, vec2(900.0, 600.0), &mut state, scene, StageMode::Live);
    });
    let textures = std::mem::take(&mut output.textures_delta.set);
    let dots = output.shapes.iter().find_map(|clipped| match &clipped.shape {
        egui::Shape::Mesh(mesh) if mesh.vertices.len() == 4 * figures.len() => Some(mesh),
        _ => None,
    });
    let dots = dots.filter(|mesh| mesh.is_valid()).unwrap();
    let egui::ImageData::Color(disc) = &textures[&dots.texture_id][0].image;
    let cover = disc.pixels.iter().map(|pixel| f32::from(pixel.a()) / 255.0).sum::<f32>() / disc.pixels.len() as f32;
    assert_eq!(disc.pixels[disc.size[0] + 1].a(), 0, "a square's corner");
    for (figure, corners) in figures.iter().zip(dots.vertices.chunks(4)) {
        let square = egui::Rect::from_two_pos(corners[0].pos, corners[3].pos);
        assert!(square.center().distance(pos2(450.0, 300.0) + (figure.pos_m - pos2(20.0, 10.0)) * ZOOM) < 0.01);
        let radius_m = (cover * square.area() / std::f32::consts::PI).sqrt() / ZOOM;
        assert!((radius_m - 0.24).abs() < 0.01 && Some(corners[0].color) == figure.tint, "{radius_m}");
    }
}
