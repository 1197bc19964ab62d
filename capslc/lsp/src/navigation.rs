//! Definitions, references and renaming.
//!
//! A name may be used by files that import its own. Those are looked for among the open documents and in the folder of
//! the declaration.

use std::collections::BTreeSet;

use capslc_compiler::sources::{FileId, Loader, Span};
use capslc_compiler::syntax::{is_name, keywords, parse};
use gen_lsp_types::{Location, Position, WorkspaceEdit};

use crate::analysis::{Analysis, Occurrence};
use crate::diagnostics::workspace_edit;
use crate::workspace::Workspace;

pub fn definition(workspace: &Workspace, analysis: &Analysis, position: Position) -> Option<Location> {
    let declared = analysis.occurrence_at(position)?.declared;
    if declared.file == FileId::PRELUDE {
        workspace.copy_prelude();
    }
    workspace.location(analysis, declared)
}

pub fn references(
    workspace: &Workspace,
    analysis: &Analysis,
    position: Position,
    with_declaration: bool,
) -> Vec<Location> {
    let Some(target) = analysis.occurrence_at(position) else { return Vec::new() };
    let wanted = |it: &Occurrence| it.span.file != FileId::PRELUDE && (with_declaration || it.span != it.declared);
    locations(workspace, &users(workspace, analysis, target.declared), wanted)
}

/// The name at a position, or why it cannot be renamed.
pub fn renamable(analysis: &Analysis, position: Position) -> Result<Occurrence<'_>, String> {
    let target = analysis.occurrence_at(position).ok_or("there is no declared name here")?;
    let name = analysis.compiled.sources.text(target.span);
    if target.declared.file == FileId::PRELUDE {
        Err(format!("`{name}` belongs to the prelude"))
    } else if target.declaration.is_none() || analysis.links().any(|link| link.name == name) {
        Err(format!("`{name}` names a module, which other files may find by its file name"))
    } else {
        Ok(target)
    }
}

/// Refuses whenever a use could be missed, or the new name could mean something else.
pub fn rename(
    workspace: &Workspace,
    analysis: &Analysis,
    position: Position,
    new: &str,
) -> Result<WorkspaceEdit, String> {
    let target = renamable(analysis, position)?;
    if !is_name(new) || keywords().any(|keyword| keyword.eq_ignore_ascii_case(new)) {
        return Err(format!("`{new}` is a keyword, or is not a name"));
    }
    let users = users(workspace, analysis, target.declared);
    for (user, declared) in &users {
        let (sources, index) = (&user.compiled.sources, &user.compiled.index);
        if let Some((_, file)) =
            sources.iter().skip(1).find(|(id, file)| !parse(*id, file.text()).diagnostics.is_empty())
        {
            return Err(format!("mend the syntax errors in {} first", file.name()));
        }
        if let Some(other) = index.declarations.iter().find(|other| other.name == new && other.span != *declared) {
            return Err(format!("`{new}` is already declared, in {}", sources[other.span.file].name()));
        }
    }
    Ok(workspace_edit(locations(workspace, &users, |_| true).into_iter().map(|location| (location, new.to_owned()))))
}

/// The compilations that may use a declaration, each with its own span for it.
fn users(workspace: &Workspace, analysis: &Analysis, declared: Span) -> Vec<(Analysis, Span)> {
    let (home, name) = (analysis.identity(declared.file), analysis.compiled.sources.text(declared));
    let mut files: BTreeSet<_> = workspace.documents.keys().cloned().collect();
    if declared.file != FileId::PRELUDE {
        files.extend(workspace.files_near(home).iter().map(|path| workspace.identify(path)));
    }
    let users = files.iter().filter_map(|path| {
        let user = workspace.analyse(path, workspace.load(path).ok()?.filter(|text| text.contains(name))?);
        let file = user.file_with(home)?;
        Some((user, Span { file, ..declared }))
    });
    users.collect()
}

fn locations(workspace: &Workspace, users: &[(Analysis, Span)], wanted: impl Fn(&Occurrence) -> bool) -> Vec<Location> {
    let mut locations = Vec::new();
    for (user, declared) in users {
        let occurrences = user.occurrences().filter(|it| it.declared == *declared && wanted(it));
        locations.extend(occurrences.filter_map(|it| workspace.location(user, it.span)));
    }
    locations.sort_by(|a, b| (&a.uri.0, a.range).cmp(&(&b.uri.0, b.range)));
    locations.dedup();
    locations
}
