//! The JSON and YAML forms. Both are the model as serde lays it out, inside `{version, specs}`.
//!
//! What can nest without bound is a string in the text notation. So the documents have a small fixed depth, which any
//! JSON or YAML library accepts, and the nesting limit is enforced in one place.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text::Expression;
use super::{Position, ReadError, VERSION, check_version};
use crate::{Assertion, Law, Order, Spec, Statement, Term, validate};

/// A CIL file: security protocols as multiset-rewriting rules.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `version` and `specs`")]
#[schemars(rename = "CIL")]
pub struct Document<'a> {
    /// The format version.
    #[schemars(range(min = 1, max = VERSION))]
    version: u64,
    #[schemars(length(min = 1))]
    specs: Cow<'a, [Spec]>,
}

/// All that the documents of every format version have in common.
#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// The JSON Schema of the JSON and YAML forms.
pub fn schema() -> String {
    Json::write(&schemars::schema_for!(Document))
}

pub trait Syntax {
    fn write(value: &impl Serialize) -> String;

    fn parse<T: DeserializeOwned>(file: &str) -> Result<T, ReadError>;

    /// Where the value at the end of this path begins.
    fn locate(file: &str, path: &[Step]) -> Option<Position>;
}

pub fn write<S: Syntax>(specs: &[Spec]) -> String {
    S::write(&Document { version: VERSION.into(), specs: specs.into() })
}

pub fn read<S: Syntax>(file: &str) -> Result<Vec<Spec>, ReadError> {
    // A no-break space means itself in a string, but pasted text also has them between the tokens.
    let spaced = || Cow::Owned(file.replace(['\u{a0}', '\u{202f}'], " "));
    let (file, document) = match S::parse::<Document>(file) {
        Err(_) if file.contains(['\u{a0}', '\u{202f}']) => {
            let file: Cow<str> = spaced();
            let document = S::parse(&file);
            (file, document)
        }
        document => (file.into(), document),
    };
    let version = match &document {
        Ok(document) => Some(document.version),
        Err(_) => S::parse::<Versioned>(&file).ok().map(|document| document.version),
    };
    if let Some(Err(message)) = version.map(check_version) {
        return Err(ReadError { position: S::locate(&file, &[Step::Key("version")]), message });
    }

    let specs = document?.specs.into_owned();
    for (index, spec) in specs.iter().enumerate() {
        validate(spec).map_err(|invalid| {
            let entry = invalid.entry.iter().flat_map(|&(part, index)| [Step::Key(part.field()), Step::Index(index)]);
            let path: Vec<_> = [Step::Key("specs"), Step::Index(index)].into_iter().chain(entry).collect();
            ReadError::invalid(&invalid, S::locate(&file, &path))
        })?;
    }
    Ok(specs)
}

pub struct Json;

impl Syntax for Json {
    fn write(value: &impl Serialize) -> String {
        serde_json::to_string_pretty(value).expect("every key of the model is a string") + "\n"
    }

    fn parse<T: DeserializeOwned>(file: &str) -> Result<T, ReadError> {
        serde_json::from_str(file).map_err(|error| Json::error(file, &error))
    }

    fn locate(file: &str, path: &[Step]) -> Option<Position> {
        let error = Walk(path).deserialize(&mut serde_json::Deserializer::from_str(file)).err()?;
        Json::error(file, &error).position
    }
}

impl Json {
    fn error(file: &str, error: &serde_json::Error) -> ReadError {
        let line = file.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let byte = line.floor_char_boundary(error.column().saturating_sub(1));
        let text = error.to_string();
        let mut message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message).to_owned();
        if let Some(c) = line[byte..].chars().next().filter(|c| error.is_syntax() && !c.is_ascii()) {
            message = format!("{message}, but found {}", super::describe(c));
        }
        let position = Position { line: error.line().max(1), column: line[..byte].chars().count() + 1 };
        ReadError { position: Some(position), message }
    }
}

pub struct Yaml;

impl Syntax for Yaml {
    fn write(value: &impl Serialize) -> String {
        let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
        serde_saphyr::to_string_with_options(value, options).expect("every key of the model is a string")
    }

    fn parse<T: DeserializeOwned>(file: &str) -> Result<T, ReadError> {
        Yaml::run(file, PhantomData)
    }

    fn locate(file: &str, path: &[Step]) -> Option<Position> {
        Yaml::run(file, Walk(path)).err()?.position
    }
}

impl Yaml {
    /// Aliases are allowed, but the document that they expand to must stay in proportion to the file.
    fn run<T>(file: &str, seed: impl for<'de> DeserializeSeed<'de, Value = T>) -> Result<T, ReadError> {
        let size = 2 * file.len() + (1 << 16);
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_events: size,
                max_nodes: size,
                max_total_scalar_bytes: 4 * size,
                enforce_alias_anchor_ratio: false,
            },
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: size },
            with_snippet: false,
        };
        serde_saphyr::with_deserializer_from_str_with_options(file, options, |yaml| seed.deserialize(yaml)).map_err(
            |error| {
                let position = error.location().map(|at| Position {
                    line: at.line().try_into().unwrap_or(usize::MAX),
                    column: at.column().try_into().unwrap_or(usize::MAX),
                });
                let text = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
                let message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message).to_owned();
                ReadError { position, message }
            },
        )
    }
}

#[derive(Clone, Copy)]
pub enum Step {
    Key(&'static str),
    Index(usize),
}

/// Follows a path through a document and fails at its end, so that the parser's error tells the place.
struct Walk<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0.first() {
            Some(Step::Key(_)) => deserializer.deserialize_map(self),
            Some(Step::Index(_)) => deserializer.deserialize_seq(self),
            None => deserializer.deserialize_unit(self),
        }
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a longer path")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match self.0 {
                [Step::Key(wanted), rest @ ..] if *wanted == key => return map.next_value_seed(Walk(rest)),
                _ => map.next_value::<IgnoredAny>()?,
            };
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let [Step::Index(index), rest @ ..] = self.0 else { return Ok(()) };
        for _ in 0..*index {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Walk(rest)).map(drop)
    }
}

struct Notation<T>(PhantomData<T>);

impl<T: Expression> Visitor<'_> for Notation<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string of CIL text")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).map_err(E::custom)
    }
}

macro_rules! as_text {
    ($($ty:ident: $description:literal),*) => {$(
        impl Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_string(Notation(PhantomData))
            }
        }

        impl JsonSchema for $ty {
            fn schema_name() -> Cow<'static, str> {
                stringify!($ty).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "description": $description, "type": "string", "pattern": r"^[A-Za-z0-9_(),\s]+$" })
            }
        }
    )*};
}

as_text! {
    Term: "A term as CIL text, such as `ped(pk(B),cat(A,Na))`.",
    Statement: "A statement as CIL text, such as `not(eqn(A,B))`.",
    Assertion: "An assertion as CIL text, such as `precedes(A,B,ids(Na))`.",
    Law: "An axiom as CIL text, such as `eqn(sd(K,se(K,X)),X)`.",
    Order: "An order of agents as CIL text, such as `seq(A1,par(B1,B2))`."
}
