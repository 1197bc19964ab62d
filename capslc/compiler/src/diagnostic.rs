//! The one form in which every pass reports a problem. The command line and the language server render it.

use crate::sources::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Such as `E0001`. It never changes its meaning, and `explain/CODE.md` describes it.
    pub code: &'static str,
    /// The cause, in the protocol's own terms. It starts in lower case and has no full stop.
    pub message: String,
    /// The place of the problem. Its message may be empty.
    pub primary: Label,
    /// Other places that bear on it.
    pub secondary: Vec<Label>,
    /// Background, and ways out.
    pub notes: Vec<String>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// A change that an editor can apply. The terminal does not show it, so a note should say the same in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// They do not overlap.
    pub edits: Vec<Edit>,
}

/// Replaces a span, which is empty for an insertion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            code,
            message: message.into(),
            primary: Label { span, message: String::new() },
            secondary: Vec::new(),
            notes: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, span, message) }
    }

    /// Says something under the place of the problem.
    pub fn caption(mut self, message: impl Into<String>) -> Diagnostic {
        self.primary.message = message.into();
        self
    }

    /// Points at another place.
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.secondary.push(Label { span, message: message.into() });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Offers to replace one span.
    pub fn fix(self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Diagnostic {
        self.fix_with(title, vec![Edit { span, text: text.into() }])
    }

    pub fn fix_with(mut self, title: impl Into<String>, edits: Vec<Edit>) -> Diagnostic {
        self.fixes.push(Fix { title: title.into(), edits });
        self
    }

    /// Suggests, in a note and a fix, the word that was probably meant at `span`.
    pub fn suggest(self, span: Span, meant: Option<&str>) -> Diagnostic {
        match meant {
            Some(word) => self.note(format!("did you mean `{word}`?")).fix(format!("Change to `{word}`"), span, word),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The candidate that `word` is most likely a slip for: the nearest, if at most a third of the letters differ.
pub fn near_miss<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 64;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let (folded, most) = (word.to_ascii_lowercase(), (word.len() / 3).max(1));
    let similar = candidates.into_iter().filter(|other| *other != word && other.len().abs_diff(word.len()) <= most);
    let scored = similar.map(|other| (strsim::osa_distance(&folded, &other.to_ascii_lowercase()), other));
    scored.filter(|&(distance, _)| distance <= most && distance < word.len()).min().map(|(_, other)| other)
}
