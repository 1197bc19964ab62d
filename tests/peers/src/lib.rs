//! Runs capslc beside its peers, ProVerif and Scyther, on the same protocols and goals.

pub mod bench;
pub mod campaign;
pub mod families;
pub mod library;
pub mod measure;
pub mod mutate;
pub mod ours;
pub mod peer;

/// What a tool says of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Attack,
    /// No attack with any number of runs.
    Holds,
    /// It gave up, ran out of time, or covered only some number of runs.
    Open,
}

impl Answer {
    /// Reads a verdict as `capslc verify` spells it.
    pub fn of(verdict: &str) -> Answer {
        match verdict {
            "attack" => Answer::Attack,
            "proved" | "unreachable" => Answer::Holds,
            _ => Answer::Open,
        }
    }

    pub fn is_settled(self) -> bool {
        self != Answer::Open
    }

    pub fn contradicts(self, other: Answer) -> bool {
        self.is_settled() && other.is_settled() && self != other
    }
}

/// The manual's example of a connector runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/writing-a-connector.md")]
struct ConnectorsPage;
