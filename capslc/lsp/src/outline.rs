//! A document's modules, each with its declarations, messages and goals.

use capslc_compiler::index::DeclarationKind;
use capslc_compiler::sources::Span;
use capslc_compiler::syntax::ast::{Module, StepKind};
use gen_lsp_types::{DocumentSymbol, SymbolKind};

use crate::analysis::Analysis;

pub fn outline(analysis: &Analysis) -> Vec<DocumentSymbol> {
    let named = analysis.modules().filter(|module| !module.name.name.is_empty());
    let mut symbols: Vec<_> = named.map(|module| module_symbol(analysis, module)).collect();
    symbols.sort_by_key(|symbol| symbol.range);
    symbols
}

fn module_symbol(analysis: &Analysis, module: &Module) -> DocumentSymbol {
    let declared = analysis.compiled.index.declarations.iter().filter(|it| module.span.contains(it.span)).map(|it| {
        let kind = match it.kind {
            DeclarationKind::Type => SymbolKind::Class,
            DeclarationKind::Variable => SymbolKind::Variable,
            DeclarationKind::Constant => SymbolKind::Constant,
            DeclarationKind::Function => SymbolKind::Function,
            DeclarationKind::Agent => SymbolKind::Object,
        };
        symbol(analysis, it.span, kind, Some(&it.signature))
    });
    let messages = module.messages.all().filter(|step| matches!(step.kind, StepKind::Message(_)));
    let mut children: Vec<_> = declared
        .chain(messages.map(|step| symbol(analysis, step.span, SymbolKind::Event, None)))
        .chain(module.all_goals().map(|goal| symbol(analysis, goal.span, SymbolKind::Boolean, None)))
        .collect();
    children.sort_by_key(|child| child.range);
    let head = symbol(analysis, module.name.span, SymbolKind::Module, Some(module.kind.keyword()));
    DocumentSymbol { range: analysis.range(module.span), children: Some(children), ..head }
}

fn symbol(analysis: &Analysis, span: Span, kind: SymbolKind, detail: Option<&str>) -> DocumentSymbol {
    let (name, range) = (analysis.compiled.sources.quote(span), analysis.range(span));
    DocumentSymbol::new(name, detail.map(Into::into), kind, None, None, range, range, None)
}
