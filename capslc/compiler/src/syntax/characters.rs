//! Names the characters that slides, papers and word processors put in place of plain ones.

use crate::diagnostic::Diagnostic;
use crate::sources::Span;

/// Characters, what they are called, and the plain text that they pass for.
const LOOK_ALIKES: &[(&str, &str, &str)] = &[
    ("–", "an en dash", "-"),
    ("—", "an em dash", "-"),
    ("−", "a typographic minus sign", "-"),
    ("‐‑‒―", "a typographic hyphen", "-"),
    ("‘’′´ʼ", "a typographic quote", "'"),
    ("⟶⇒⟹↦➔➜➝➞⇾⭢\u{f0e0}\u{f0ae}", "a typographic arrow", "->"),
    ("×∗·⋅", "a multiplication sign", "*"),
    ("÷∕⁄", "a division sign", "/"),
    ("≤⩽", "a mathematical sign", "<="),
    ("≥⩾", "a mathematical sign", ">="),
    ("∶꞉", "a ratio sign", ":"),
    ("∣│", "a vertical line", "|"),
    ("‖∥", "a double vertical line", "||"),
    ("ˆ", "a circumflex accent", "^"),
    ("‚", "a low quote", ","),
    ("\u{37e}", "a Greek question mark", ";"),
    ("⟨〈", "an angle bracket", "{"),
    ("⟩〉", "an angle bracket", "}"),
    ("\u{ad}\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{2060}", "an invisible character", ""),
];

/// Letters of other scripts, above the plain ones that they pass for.
const SCRIPTS: &[(&str, &str, &str)] = &[
    ("АВСЕНКМОРТХасеорху", "ABCEHKMOPTXaceopxy", "a Cyrillic letter"),
    ("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo", "a Greek letter"),
    ("₀₁₂₃₄₅₆₇₈₉ₐₑₒₓ", "0123456789aeox", "a subscript"),
];

/// The error for a character that is no part of CAPSL.
pub fn stray(stray: char, span: Span, text: &str) -> Diagnostic {
    let shown = if stray.escape_debug().len() == 1 { format!("`{stray}` ") } else { String::new() };
    let shown = format!("{shown}(U+{:04X})", u32::from(stray));
    let Some((kind, plain)) = look_alike(stray) else {
        let note = match stray {
            '⊕' => "write `xor(X, Y)`",
            '≠' => "write `NOT(X = Y)`",
            '“' | '”' | '„' => {
                "this is a typographic quote, and CAPSL has no strings: declare a name under CONSTANTS"
            }
            _ if stray.is_alphanumeric() => "a name is made of the letters A to Z and a to z, digits and `_`",
            _ => "outside comments, CAPSL is written in ASCII",
        };
        return Diagnostic::error("E0003", span, format!("the character {shown} cannot stand here")).note(note);
    };
    if plain.is_empty() {
        let error = Diagnostic::error("E0003", span, format!("there is {kind} {shown} here"));
        return error.note("delete it").fix("Delete the character", span, "");
    }
    let error = Diagnostic::error("E0003", span, format!("{shown} is {kind}, not `{plain}`"));
    let meant = if plain == "-" && text[span.end as usize..].starts_with('>') { "->" } else { &plain };
    error.note(format!("write `{meant}`")).fix(format!("Change to `{meant}`"), span, &plain)
}

fn look_alike(stray: char) -> Option<(&'static str, String)> {
    const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
    if ('！'..='～').contains(&stray) {
        return Some(("a full-width character", char::from_u32(u32::from(stray) - FULL_WIDTH_OFFSET)?.into()));
    }
    let sign =
        LOOK_ALIKES.iter().find(|(signs, ..)| signs.contains(stray)).map(|&(_, kind, plain)| (kind, plain.into()));
    sign.or_else(|| {
        SCRIPTS.iter().find_map(|&(letters, plain, kind)| {
            letters
                .chars()
                .zip(plain.chars())
                .find(|&(letter, _)| letter == stray)
                .map(|(_, plain)| (kind, plain.into()))
        })
    })
}
