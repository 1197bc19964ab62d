//! The words that could stand at the cursor.

use std::collections::BTreeSet;

use capslc_compiler::index::{Declaration, DeclarationKind};
use capslc_compiler::sources::{FileId, Span};
use capslc_compiler::syntax::ast::ModuleKind;
use capslc_compiler::syntax::keywords;
use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind, Position};

use crate::analysis::Analysis;
use crate::workspace::Workspace;

pub fn completions(workspace: &Workspace, analysis: &Analysis, position: Position) -> Vec<CompletionItem> {
    let (cursor, layout, text) = (analysis.cursor(position), analysis.layout(), analysis.source().text());
    let is_open = |comment: &Span| cursor.start < comment.end || text[comment.range()].starts_with("//");
    if layout
        .comments
        .iter()
        .any(|comment| comment.contains(cursor) && comment.start < cursor.start && is_open(comment))
    {
        return Vec::new();
    }
    let headings = layout.lines.iter().filter(|line| line.depth == 0).map(|line| line.tokens[0].span);
    let heading = headings.take_while(|heading| heading.end < cursor.start).last();
    let section = heading.map(|heading| text[heading.range()].to_ascii_uppercase()).unwrap_or_default();
    let entry = text[heading.map_or(0, |heading| heading.start) as usize..cursor.start as usize].rsplit(';').next();
    let first_word = entry.and_then(|entry| entry.split_whitespace().next()).unwrap_or_default();
    if ["IMPORTS", "INCLUDE"].iter().any(|keyword| first_word.eq_ignore_ascii_case(keyword)) {
        return modules(workspace, analysis).iter().map(|name| item(name, Kind::Module, None)).collect();
    }
    let wants_types = ["TYPES", "VARIABLES", "CONSTANTS", "FUNCTIONS"].contains(&section.as_str());
    let scopes = scopes(analysis, cursor);
    let fits = |declaration: &&Declaration| {
        let is_variable = declaration.kind == DeclarationKind::Variable;
        let sees = |&(scope, variables): &(Span, bool)| scope.contains(declaration.span) && (variables || !is_variable);
        (declaration.kind == DeclarationKind::Type) == wants_types && scopes.iter().any(sees)
    };
    let names = analysis.compiled.index.declarations.iter().filter(fits).map(|declaration| {
        let kind = match declaration.kind {
            DeclarationKind::Type => Kind::Class,
            DeclarationKind::Variable | DeclarationKind::Agent => Kind::Variable,
            DeclarationKind::Constant => Kind::Constant,
            DeclarationKind::Function => Kind::Function,
        };
        // The user's own names come before the prelude's.
        let rank = u8::from(declaration.span.file == FileId::PRELUDE);
        let sort_text = Some(format!("{rank}{}", declaration.name));
        CompletionItem { sort_text, ..item(&declaration.name, kind, Some(&declaration.signature)) }
    });
    names.chain(keywords().map(|keyword| item(keyword, Kind::Keyword, None))).collect()
}

/// The modules that the one at the cursor sees, each with whether it sees their variables too.
fn scopes(analysis: &Analysis, cursor: Span) -> Vec<(Span, bool)> {
    let program = &analysis.compiled.program;
    let started =
        (0..program.units.len()).filter(|&unit| program.units[unit].given && program.units[unit].module.span <= cursor);
    let own = started.max_by_key(|&unit| program.units[unit].module.span);
    let mut seen: BTreeSet<usize> = own.into_iter().collect();
    let mut scopes: Vec<_> = program.prelude.iter().map(|module| (module.span, false)).collect();
    // Each unit comes after those that it imports.
    while let Some(unit) = seen.pop_last() {
        let module = &program.units[unit].module;
        scopes.push((module.span, Some(unit) == own || module.kind != ModuleKind::Typespec));
        seen.extend(&program.units[unit].imports);
    }
    scopes
}

fn modules(workspace: &Workspace, analysis: &Analysis) -> BTreeSet<String> {
    let own = analysis.source().path();
    let files = workspace.files_near(own).into_iter().filter(|path| path != own);
    let stems = files.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
    analysis.modules().map(|module| module.name.name.to_string()).chain(stems).collect()
}

fn item(label: &str, kind: Kind, detail: Option<&str>) -> CompletionItem {
    CompletionItem {
        label: label.into(),
        kind: Some(kind),
        detail: detail.map(Into::into),
        ..CompletionItem::default()
    }
}
