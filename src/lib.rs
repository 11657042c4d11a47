//! Hornbook
