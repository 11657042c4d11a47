//! Hornbook, a Prolog for people who learn and teach logic programming.
#![allow(dead_code, unused_imports)]

mod arithmetic;
mod diagnostic;
mod host;
mod source;
mod stream;
mod syntax;
mod term;
