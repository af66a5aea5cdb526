//! History, recordings and explanations.
