//! Odds, forecasts and tuning.

mod forecasts;
mod odds;
mod scenes;
mod tune;
