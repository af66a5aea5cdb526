//! The stage in three dimensions.
