//! `capslc explain`: the page of a diagnostic code.

use capslc_compiler::explain::{PAGES, page};

use crate::output::print;
use crate::process::{Error, Status};

const EXAMPLES: &str = "\
Examples:
  capslc explain E0001
  capslc explain";

/// Describe a diagnostic code, with a failing and a mended example
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// Such as E0001. Without it, every code is listed
    code: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result<Status, Error> {
        match self.code {
            Some(code) => {
                let unknown = || Error::new(format!("there is no code `{code}`; `capslc explain` lists them"));
                print(page(&code).ok_or_else(unknown)?)?;
            }
            None => {
                let titles = PAGES.iter().filter_map(|(_, page)| page.split_inclusive('\n').next()?.strip_prefix("# "));
                print(&titles.collect::<String>())?;
            }
        }
        Ok(Status::Success)
    }
}
