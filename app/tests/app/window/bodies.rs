//! The editor for postures and gestures.
