//! Random small CAPSL protocols, each with an environment, for property tests.
//!
//! A protocol is written message by message while following what each role holds, so nearly all compile and can be run
//! to the end. Most fields are protected and name their parties, so that goals hold about as often as they fail.

mod draft;
mod expr;
mod goals;
mod messages;
mod planted;
mod scenario;
mod shrink;

use std::fmt;

use fastrand::Rng;

pub use planted::planted;
pub use shrink::shrink;

use draft::Draft;

/// A law that a protocol may use, beside those of `{ }`, `[ ]` and the ciphers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    Xor,
    Arithmetic,
    Exponents,
    KeyAgreement,
    /// `pub` of a fresh key.
    Pub,
    /// `csk` and `ssk`.
    ServerKeys,
    /// `msk`.
    NodeKeys,
    Comm,
    Invert,
    /// A cipher defined by an equation.
    Destructor,
    /// A signature that is checked by a test.
    Verify,
    /// An equation that turns one PRIVATE value into another.
    Escrow,
    /// An equation whose right side is a new term.
    Malleable,
    Keypair,
}

impl Law {
    pub const ALL: [Law; 14] = {
        use Law::*;
        [
            Xor,
            Arithmetic,
            Exponents,
            KeyAgreement,
            Pub,
            ServerKeys,
            NodeKeys,
            Comm,
            Invert,
            Destructor,
            Verify,
            Escrow,
            Malleable,
            Keypair,
        ]
    };
}

/// It displays as CAPSL, with one declaration, step, goal or agent on each line.
#[derive(Clone, Debug)]
pub struct Protocol {
    pub laws: Vec<Law>,
    /// Everything before `GOALS`.
    pub body: String,
    pub goals: Vec<String>,
    pub environment: Option<Environment>,
}

#[derive(Clone, Debug)]
pub struct Environment {
    /// The constants and agents.
    pub cast: String,
    pub exposed: Vec<String>,
    /// A secret that could be added to `exposed`.
    pub secret: String,
    pub order: Option<String>,
}

impl Protocol {
    /// The protocol of this seed, with up to two of these laws.
    pub fn random(seed: u64, laws: &[Law]) -> Protocol {
        let mut rng = Rng::with_seed(seed);
        let count = [0, 0, 1, 1, 1, 1, 2][rng.usize(..7)];
        let laws = rng.choose_multiple(laws.iter().copied(), count);
        let mut draft = Draft::new(rng, laws.clone());
        let steps = draft.steps();
        let goals = draft.goals();
        Protocol { laws, goals, environment: Some(draft.environment()), body: draft.body(&steps) }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}GOALS", self.body)?;
        self.goals.iter().try_for_each(|goal| writeln!(f, "  {goal};"))?;
        writeln!(f, "END;")?;
        let Some(Environment { cast, exposed, order, .. }) = &self.environment else { return Ok(()) };
        write!(f, "ENVIRONMENT Test;\nIMPORTS Random;\n{cast}")?;
        exposed.first().map_or(Ok(()), |_| writeln!(f, "EXPOSED {};", exposed.join(", ")))?;
        order.iter().try_for_each(|order| writeln!(f, "ORDER ({order});"))?;
        writeln!(f, "END;")
    }
}
