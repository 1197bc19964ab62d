//! Terms as CAPSL writes them.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub form: Form,
    pub args: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    Name(String),
    Call(&'static str),
    Infix(&'static str),
    Cat,
    List,
    /// The one argument, which is a `Cat` or a `List`, under this key.
    Cipher(Box<Expr>),
}

impl Expr {
    pub fn name(name: &str) -> Expr {
        Expr::new(Form::Name(name.to_owned()), [])
    }

    pub fn new(form: Form, args: impl IntoIterator<Item = Expr>) -> Expr {
        Expr { form, args: args.into_iter().collect() }
    }

    /// A function of names.
    pub fn call(function: &'static str, names: &[&str]) -> Expr {
        Expr::new(Form::Call(function), names.iter().copied().map(Expr::name))
    }

    /// The field that is sent as this and `read` as that, with a `%` wherever they differ.
    pub fn read_as(&self, read: &Expr) -> String {
        let alike = |one: &Expr, other: &Expr| one.form == other.form && one.args.len() == other.args.len();
        if !alike(self, read) || matches!(self.form, Form::Cipher(_)) && !alike(&self.args[0], &read.args[0]) {
            let side = |side: &Expr| if side.args.is_empty() { side.to_string() } else { format!("({side})") };
            return format!("{}%{}", side(self), side(read));
        }
        let args: Vec<_> = self.args.iter().zip(&read.args).map(|(sent, read)| sent.read_as(read)).collect();
        match &self.form {
            Form::Name(name) => name.clone(),
            Form::Call(function) => format!("{function}({})", args.join(", ")),
            Form::Infix(operator) => {
                let operand = |arg: &String| if arg.contains('%') { format!("({arg})") } else { arg.clone() };
                format!("({} {operator} {})", operand(&args[0]), operand(&args[1]))
            }
            Form::Cat => format!("{{{}}}", args.join(", ")),
            Form::List => format!("[{}]", args.join(", ")),
            Form::Cipher(key) => format!("{}{key}", args[0]),
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.read_as(self))
    }
}
