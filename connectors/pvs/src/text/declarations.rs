//! Agents, messages, and the attacker's operations on them.

use cil::prelude::SERVER;
use cil::{Name, Term};

use super::script::Script;
use super::writer::{Place, Writer, all, any, fill, show};
use crate::model::messages::Constructor;
use crate::names::{Sort, applied, numbered};

impl Writer<'_> {
    pub fn declarations(&mut self) {
        let messages = &self.model.messages;
        let types = fill(self.types.iter().map(|ty| self.names.symbol(ty)), 4);
        self.declare("The types of CAPSL.", &format!("sort: TYPE = {{{types}}}"));
        self.agents();

        let patterns: Vec<_> = messages.constructors.iter().map(|constructor| &constructor.pattern).collect();
        let comment = "Secrets(A) is the right to compute the private functions of A. \
            The attacker's own values are own_T.\n\
            The value new_N is made by run number r. Its other arguments are tags, which nobody can read off.";
        self.datatype(comment, "msg", &patterns, "of");
        let mut lines = vec!["m, m1, m2: VAR msg".to_owned(), "hs, gs, ks: VAR set[msg]".to_owned()];
        for sort in [Sort::Agent, Sort::Message, Sort::Number] {
            let variables: Vec<_> =
                messages.variables.iter().filter(|name| messages.sort(name) == Some(sort)).collect();
            lines.push(format!("{}: VAR {}", fill(variables, 4), sort.name()));
        }
        self.declare("", &lines.join("\n  "));

        for (function, ordered) in &messages.unordered {
            let body = format!("IF rank(a1) <= rank(a) THEN {ordered}(a1, a) ELSE {ordered}(a, a1) ENDIF");
            self.declare(
                "The order of the two agents does not matter.",
                &format!("{function}(a1, (a: agent)): msg =\n    {body}"),
            );
        }
        let types = self.for_constructors(|writer, constructor| Some(writer.names.symbol(&constructor.ty).into()));
        self.cases("", "type_of(m): sort", "m", &types, None);
        self.operations();
    }

    fn agents(&mut self) {
        let (model, kinds) = (self.model, self.kinds.clone());
        let principals = &model.messages.principals;
        let constants: Vec<_> = principals.iter().map(|principal| Term::name(principal.name.clone())).collect();
        let lines: String = constants.iter().map(|name| format!("    {name}: {name}?\n")).collect();
        self.declare("", &format!("agent: DATATYPE BEGIN\n{lines}    user(serial: nat): user?\n  END agent"));
        let user = Term::apply("user", [Term::name("n")]);
        let cases = |values: Vec<String>, of_user: String| {
            constants.iter().zip(values).chain([(&user, of_user)]).collect::<Vec<_>>()
        };

        let mut is_lost = "lost(n)".to_owned();
        if kinds.len() > 1 || model.honest_servers {
            self.declare("Any user may be of any type.", "kind_of: [nat -> sort]");
            let types = principals.iter().map(|principal| self.names.symbol(&principal.ty).into()).collect();
            self.cases("", "kind(a: agent): sort", "a", &cases(types, "kind_of(n)".into()), None);
        }
        if model.honest_servers {
            let is_server = |kind: &&Name| model.messages.signature.is_subtype(kind, SERVER);
            let servers: Vec<_> = kinds.iter().filter(is_server).collect();
            is_lost += &format!(" AND NOT {}", self.one_of("kind_of(n)", &servers));
        }
        self.declare("Any users may be bad: the attacker has their long-term secrets.", "lost: pred[nat]");
        let exposed = principals.iter().map(|principal| principal.exposed.to_string().to_uppercase()).collect();
        let comment = if model.honest_servers { "A server has every client's key, so none is bad." } else { "" };
        self.cases(comment, "bad(a: agent): bool", "a", &cases(exposed, is_lost), None);
        if !model.messages.unordered.is_empty() {
            let ranks = (0..principals.len()).map(|rank| rank.to_string()).collect();
            self.cases("", "rank(a: agent): nat", "a", &cases(ranks, format!("n + {}", principals.len())), None);
        }
    }

    /// Each accessor is named after its variable, with this suffix.
    pub fn datatype(&mut self, comment: &str, name: &str, patterns: &[&Term], suffix: &str) {
        let mut lines = String::new();
        for Term { head, args } in patterns {
            let accessors = args.iter().map(|variable| {
                let sort = self.model.messages.sort(&variable.head).unwrap_or(Sort::Message);
                format!("{}: {}", self.names.coined(&format!("{variable}_{suffix}")), sort.name())
            });
            let accessors = if args.is_empty() { String::new() } else { format!("({})", fill(accessors, 6)) };
            lines += &format!("    {head}{accessors}: {head}?\n");
        }
        self.declare(comment, &format!("{name}: DATATYPE BEGIN\n{lines}  END {name}"));
    }

    fn operations(&mut self) {
        if let Some(public_half) = &self.model.messages.public_half {
            let inverses = self.for_constructors(|_, constructor| constructor.inverse.as_ref().map(show));
            let rest = format!("{public_half}(m)");
            self.cases("The key that undoes a key of ped.", "invKey(m): msg", "m", &inverses, Some(&rest));
        }
        let recipes = self.for_constructors(|writer, constructor| {
            let recipes = constructor.recipes.iter().map(|recipe| all(&writer.known(recipe, Place::Recipe), 8));
            Some(any(&recipes.collect::<Vec<_>>(), 6))
        });
        self.cases("The attacker can build m in one step from hs.", "builds(hs)(m): bool", "m", &recipes, None);
        let openings = self.for_constructors(|writer, constructor| {
            let openings = constructor.openings.iter().map(|opening| {
                all(&[vec![format!("m1 = {}", opening.part)], writer.known(&opening.keys, Place::Recipe)].concat(), 8)
            });
            Some(openings.collect::<Vec<_>>()).filter(|openings| !openings.is_empty()).map(|openings| any(&openings, 6))
        });
        let comment = "The attacker can take m1 out of m in one step, with keys from hs.";
        self.cases(comment, "opens(hs)(m, m1): bool", "m", &openings, Some("FALSE"));
    }

    /// Has the prover compute with constructors.
    pub fn rewrites(&mut self) {
        let (messages, mut lemmas) = (&self.model.messages, Vec::new());
        for Constructor { pattern, .. } in messages.constructors.iter().filter(|c| !c.pattern.args.is_empty()) {
            let copies: Vec<Name> = pattern.args.iter().map(|variable| numbered(&variable.head, 0)).collect();
            let other = self.bound(&applied(&pattern.head, &copies));
            let equations: Vec<_> = pattern.args.iter().zip(&other.args).map(|(a, b)| format!("{a} = {b}")).collect();
            let formula = format!("{} = {} IFF {}", show(pattern), show(&other), all(&equations, 4));
            let variables = [messages.variables_of(pattern), copies].concat();
            let name = self.names.fresh(&format!("{}_injective", pattern.head));
            lemmas.push((name, self.quantified("FORALL", &variables, &format!("\n    {formula}"))));
        }
        let script = Script::from("(then (skeep) (prop) (assert) (decompose-equality -1))");
        self.lemmas("From here on, the prover computes with constructors by rewriting.", &lemmas, &script);
        let mut rewrites: Vec<Name> = vec!["bad".into(), "type_of".into()];
        rewrites.extend((self.kinds.len() > 1).then(|| "kind".into()));
        rewrites.extend(messages.public_half.as_ref().map(|_| "invKey".into()));
        rewrites.extend(lemmas.into_iter().map(|(name, _)| name));
        self.declare("", &format!("AUTO_REWRITE+ {}", fill(rewrites, 4)));
    }
}

impl<'a> Writer<'a> {
    /// The alternatives of a `CASES` on messages, for the constructors that have a value.
    pub fn for_constructors(
        &mut self,
        mut value: impl FnMut(&mut Self, &Constructor) -> Option<String>,
    ) -> Vec<(&'a Term, String)> {
        let constructors = self.model.messages.constructors.iter();
        constructors.filter_map(|constructor| Some((&constructor.pattern, value(self, constructor)?))).collect()
    }
}
