//! Machines in the formats of other tools.
