use egui::{Color32, Rgba};
use mien_widgets::{Icon, Theme};

fn luminance(color: Color32) -> f32 {
    let linear = Rgba::from(color);
    0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b()
}

/// As the Web Content Accessibility Guidelines define it.
fn contrast(a: Color32, b: Color32) -> f32 {
    let (a, b) = (luminance(a) + 0.05, luminance(b) + 0.05);
    a.max(b) / a.min(b)
}

#[test]
fn text_is_readable_on_every_surface() {
    for theme in [Theme::DARK, Theme::LIGHT] {
        for surface in [theme.canvas, theme.panel, theme.card, theme.popup] {
            for ink in [theme.text, theme.muted, theme.accent, theme.error, theme.warning, theme.ok] {
                assert!(contrast(ink, surface) >= 4.5, "{ink:?} on {surface:?}");
            }
        }
    }
}

#[test]
fn heat_brightens_steadily_and_shows_against_the_canvas() {
    for theme in [Theme::DARK, Theme::LIGHT] {
        let scale: Vec<_> = (0..=20).map(|step| theme.heat(step as f32 / 20.0)).collect();
        assert!(scale.windows(2).all(|pair| luminance(pair[0]) < luminance(pair[1])));
        assert!(scale.iter().all(|&color| contrast(color, theme.canvas) > 1.6));
        assert_eq!([f32::NAN, -1.0, 2.0].map(|chance| theme.heat(chance)), [scale[0], scale[0], scale[20]]);
    }
}

#[test]
fn every_icon_draws() {
    for icon in Icon::ALL {
        assert!(icon.coverage(24).iter().any(|&alpha| alpha > 200), "{icon:?}");
    }
}
