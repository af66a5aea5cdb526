//! Postures, gestures and poses.
