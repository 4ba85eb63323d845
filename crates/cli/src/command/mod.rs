//! One file for each command: its flags, its call into a library, and its text.

pub mod analyze;
pub mod chain;
pub mod compare;
pub mod design;
pub mod edit;
pub mod exact;
pub mod export;
pub mod manual;
pub mod odds;
pub mod quickest;
pub mod report;
pub mod show;
pub mod simulate;
pub mod strategy;
