//! The running scene in three dimensions.
