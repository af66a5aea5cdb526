//! Running projects: what characters sense, feel, want and do.

mod acting;
mod battle;
mod body_language;
mod cafe;
mod campus;
mod chances;
mod conversations;
mod crowding;
mod departures;
mod determinism;
mod endurance;
mod feelings;
mod goals;
mod machines;
mod profiles;
mod random_rooms;
mod routes;
mod senses;
mod shipped;
mod sleeping;
mod square;
mod walking;
