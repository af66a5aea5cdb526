//! A figure's skin, hair, build and clothes, derived from its name.

use egui::Color32;

use super::head::Hair;
use crate::render::rng::NameRng;
use crate::theme::rgb;

const SKINS: [u32; 7] = [0xf6d3b8, 0xefc3a0, 0xe6b48f, 0xd9a47b, 0xc48c62, 0xa8724c, 0x8c5c3e];
/// The first three go with any skin.
const HAIRS: [u32; 8] = [0x2a2422, 0x3d2c23, 0x4f3626, 0x70492c, 0x96522d, 0xc79c55, 0xa9a6a3, 0x5d4130];
const IRISES: [u32; 5] = [0x5a3a22, 0x70492a, 0x4a7ba6, 0x55804f, 0x6d7f8c];
const TOPS: [u32; 10] =
    [0x4f917c, 0x5b82bd, 0xc0654e, 0x8670b3, 0xc9a23f, 0x3f8ea0, 0xc9778f, 0x7d9450, 0xd98c4a, 0x8793a6];
const TROUSERS: [u32; 6] = [0x3f4a63, 0x35507a, 0x4b4a50, 0x7d6c54, 0x56604c, 0x5a4640];
const SHOES: [u32; 4] = [0x2f2b2b, 0x5c3d2a, 0xdcdad4, 0x3a4256];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FigureAppearance {
    pub top: Color32,
    pub(super) skin: Color32,
    pub(super) hair: Color32,
    pub(super) iris: Color32,
    pub(super) trousers: Color32,
    pub(super) shoes: Color32,
    pub(super) hair_style: Hair,
    pub(super) has_jacket: bool,
    pub(super) has_long_sleeves: bool,
    /// Scales the width and depth of the trunk and limbs. All are equally tall, so that eyes meet and seats fit.
    pub(super) girth: f32,
}

impl FigureAppearance {
    pub fn of(name: &str) -> Self {
        let mut rng = NameRng::named(name);
        let top = rgb(rng.pick(&TOPS));
        let skin = rng.below(SKINS.len());
        let [hairs, irises] = if skin < 4 { [&HAIRS[..], &IRISES[..]] } else { [&HAIRS[..3], &IRISES[..2]] };
        let has_jacket = rng.below(3) == 0;
        Self {
            top,
            skin: rgb(SKINS[skin]),
            hair: rgb(rng.pick(hairs)),
            iris: rgb(rng.pick(irises)),
            trousers: rgb(rng.pick(&TROUSERS)),
            shoes: rgb(rng.pick(&SHOES)),
            hair_style: rng.pick(&Hair::ALL),
            has_jacket,
            has_long_sleeves: has_jacket || rng.below(2) == 0,
            girth: 0.93 + 0.16 * rng.unit(),
        }
    }

    /// The same as `of(name).top`, which is all that shows from afar.
    pub fn top_of(name: &str) -> Color32 {
        rgb(NameRng::named(name).pick(&TOPS))
    }

    /// In the order of [`Slot`].
    pub(super) fn colors(&self) -> [Color32; 8] {
        let forearm = if self.has_long_sleeves { self.top } else { self.skin };
        [self.skin, self.top, forearm, self.trousers, self.shoes, self.hair, rgb(0xf1eee6), rgb(0xb9b2a6)]
    }
}
