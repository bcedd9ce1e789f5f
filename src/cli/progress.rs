//! Progress bars.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Shows only on a terminal, and goes when dropped.
pub fn progress_bar(unit: &str) -> ProgressBar {
    let template = format!("{{bar:30}} {{pos}}/{{len}} {unit}, {{eta}} left  {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well formed");
    ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Prints lines above the bar. A closed output pipe is no reason to stop the work.
pub fn printer(bar: &ProgressBar) -> impl Fn(&str) {
    |line| _ = bar.suspend(|| writeln!(io::stdout(), "{line}"))
}
