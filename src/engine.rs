//! Options and typed reports.
