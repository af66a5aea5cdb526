//! Exact odds, and what follows from them.
