//! Everyone's facts and feelings, and what last wrote one of them.

mod last_write;
mod table;

pub(crate) use last_write::WriteSearch;
pub use last_write::{LastWrite, WriteReport, Writer};
use mien_base::ids::Name;
use mien_program::defs::Vocabulary;
use mien_program::defs::expr::shown;
use mien_program::files::format::{FactScope, Holds};
use mien_sim::mind::Reading;
use mien_sim::protocol::Party;
use mien_sim::protocol::host_input::NamedParty;
use mien_sim::scene::Scene;
pub use table::{RowOrder, ValueTable};

/// A feeling that is nearer than this to rest is shown as being at rest.
pub(crate) const NOTICEABLE: f64 = 0.05;

/// A fact, a mood or an attitude.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub kind: QuantityKind,
    pub name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QuantityKind {
    Fact(FactScope),
    Mood,
    Attitude,
}

/// One value of a run. It goes by names, so that it can be followed through a reload.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedValue {
    pub quantity: Quantity,
    /// `None` for a fact of the world.
    pub owner: Option<Name>,
    /// Whom an attitude or a pair fact is about.
    pub toward: Option<NamedParty>,
}

impl Quantity {
    pub fn is_feeling(&self) -> bool {
        matches!(self.kind, QuantityKind::Mood | QuantityKind::Attitude)
    }

    pub fn is_about_someone(&self) -> bool {
        matches!(self.kind, QuantityKind::Attitude | QuantityKind::Fact(FactScope::Pair))
    }

    /// Whether a fact is away from its default, or a feeling from rest.
    pub fn is_stirred(&self, reading: Reading) -> bool {
        is_stirred(reading, self.is_feeling())
    }

    /// A number, true or false, or the name of whom or what it holds.
    pub fn spell(&self, reading: Reading, scene: &Scene) -> String {
        let words: &Vocabulary = &scene.program.vocabulary;
        match (words.facts.get(&self.name).filter(|_| !self.is_feeling()), reading.held) {
            (_, Some(party)) => party_name(party, scene),
            (None, _) => shown(reading.value, 2),
            (Some(fact), _) if fact.holds == Holds::Who => "nobody".to_owned(),
            (Some(fact), _) if fact.holds == Holds::Where => "nowhere".to_owned(),
            (Some(fact), _) if fact.is_truth => (reading.value != 0.0).to_string(),
            (Some(_), _) if reading.value.abs() >= 1e9 => format!("{:.2e}", reading.value),
            (Some(_), _) => shown(reading.value, 3),
        }
    }
}

pub(crate) fn is_stirred(Reading { value, rest, .. }: Reading, is_feeling: bool) -> bool {
    if is_feeling { (value - rest).abs() >= NOTICEABLE } else { value != rest }
}

fn party_name(party: Party, scene: &Scene) -> String {
    match party {
        Party::Spot(spot) => format!("at {:.1}, {:.1}", spot.position_m().x, spot.position_m().y),
        party => scene.name_of(party).to_string(),
    }
}
