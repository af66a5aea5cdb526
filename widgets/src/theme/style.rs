//! Applies the theme to egui's own widgets.

use egui::style::{ScrollAnimation, ScrollStyle, Selection, WidgetVisuals};
use egui::{Context, FontId, Margin, Shadow, Stroke, Style, SurrenderFocusOn, TextStyle, Visuals, vec2};

use super::{Theme, font, space};

/// Installs the fonts and both themes; `Context::set_theme` then chooses between them.
///
/// egui loads fonts at the start of a frame, so call this before the first frame that shows a widget.
pub fn install(ctx: &Context) {
    ctx.set_fonts(font::definitions());
    ctx.style_mut_of(egui::Theme::Dark, |style| apply_theme(style, &Theme::DARK));
    ctx.style_mut_of(egui::Theme::Light, |style| apply_theme(style, &Theme::LIGHT));
    // A field must commit its draft before the click that leaves it changes what the form shows.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = SurrenderFocusOn::Presses);
}

fn apply_theme(style: &mut Style, theme: &Theme) {
    style.text_styles = [
        (TextStyle::Small, font::small()),
        (TextStyle::Body, font::body()),
        (TextStyle::Button, font::body()),
        (TextStyle::Heading, font::heading()),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    style.scroll_animation = ScrollAnimation::none();

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(space::S, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size = vec2(space::CONTROL, space::CONTROL);
    spacing.window_margin = Margin::same(16);
    spacing.menu_margin = Margin::same(7);
    spacing.indent = space::L;
    spacing.icon_width = 15.0;
    spacing.tooltip_width = 340.0;
    spacing.scroll = ScrollStyle { bar_width: 7.0, floating_width: 3.0, ..ScrollStyle::floating() };
    spacing.scroll.dormant_handle_opacity = 0.25;
    spacing.scroll.active_handle_opacity = 0.35;
    spacing.scroll.interact_handle_opacity = 0.6;

    paint(&mut style.visuals, theme);
}

fn paint(visuals: &mut Visuals, theme: &Theme) {
    let widget = |bg_fill, weak_bg_fill, outline| WidgetVisuals {
        bg_fill,
        weak_bg_fill,
        bg_stroke: Stroke::new(1.0, outline),
        corner_radius: space::RADIUS.into(),
        fg_stroke: Stroke::new(1.4, theme.text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(theme.panel, theme.panel, theme.border);
    visuals.widgets.inactive = widget(theme.hover, theme.raised, theme.border);
    visuals.widgets.hovered = widget(theme.hover, theme.hover, theme.border_strong);
    visuals.widgets.active = widget(theme.selected, theme.selected, theme.accent);
    visuals.widgets.open = widget(theme.selected, theme.selected, theme.border_strong);
    visuals.selection = Selection { bg_fill: theme.tint(theme.accent, 0.28), stroke: Stroke::new(1.0, theme.accent) };
    visuals.weak_text_color = Some(theme.muted);
    visuals.hyperlink_color = theme.accent;
    visuals.warn_fg_color = theme.warning;
    visuals.error_fg_color = theme.error;
    visuals.faint_bg_color = theme.card;
    visuals.extreme_bg_color = theme.canvas;
    visuals.code_bg_color = theme.card;
    visuals.text_edit_bg_color = Some(theme.field);
    visuals.panel_fill = theme.panel;
    visuals.window_fill = theme.popup;
    visuals.window_stroke = Stroke::new(1.0, theme.border.lerp_to_gamma(theme.border_strong, 0.4));
    visuals.window_corner_radius = space::M.into();
    visuals.menu_corner_radius = space::RADIUS_LARGE.into();
    visuals.window_shadow = Shadow { offset: [0, 10], blur: 32, spread: 0, color: theme.shadow };
    visuals.popup_shadow = Shadow { offset: [0, 5], blur: 16, spread: 0, color: theme.shadow };
    visuals.indent_has_left_vline = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, theme.accent);
    // A blinking cursor would redraw the window for ever.
    visuals.text_cursor.blink = false;
}
