//! What follows from exact odds: sweeps over traits, sensitivities, and telling characters apart.
