//! The requests that the server answers, and who answers each.

use capslc_compiler::format::format;
use capslc_compiler::sources::Span;
use gen_lsp_types::{self as lsp, LspRequestMethod as Method};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::analysis::Analysis;
use crate::workspace::Workspace;
use crate::{completion, diagnostics, highlight, hover, navigation, outline};

type Refusal = (ErrorCode, String);

pub fn capabilities() -> Value {
    let legend = json!({ "tokenTypes": highlight::TYPES, "tokenModifiers": highlight::MODIFIERS });
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full },
        "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
        "completionProvider": {},
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "inlayHintProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "semanticTokensProvider": { "legend": legend, "full": true },
    })
}

/// Every request is about one document. For one that is not open the answer is `null`.
pub fn answer(workspace: &Workspace, method: &str, params: Value) -> Result<Value, Refusal> {
    let unknown = || (ErrorCode::MethodNotFound, format!("unknown request {method}"));
    let uri = params["textDocument"]["uri"].as_str().ok_or_else(unknown)?;
    let Some(document) = workspace.documents.get(&workspace.key(&uri.into())) else { return Ok(Value::Null) };
    let Some(analysis) = &document.analysis else { return Ok(Value::Null) };
    let (position, range) = (|| field(&params, "position"), || field(&params, "range"));
    let failed = |message| (ErrorCode::RequestFailed, message);
    Ok(match Method::from(method) {
        Method::TextDocumentCodeAction => json!(diagnostics::quick_fixes(workspace, analysis, range()?)),
        Method::TextDocumentCompletion => json!(completion::completions(workspace, analysis, position()?)),
        Method::TextDocumentDefinition => json!(navigation::definition(workspace, analysis, position()?)),
        Method::TextDocumentDocumentSymbol => json!(outline::outline(analysis)),
        Method::TextDocumentFormatting => json!(formatting(analysis)),
        Method::TextDocumentHover => {
            json!(hover::hover(workspace, analysis, &document.verification.findings, position()?))
        }
        Method::TextDocumentInlayHint => json!(document.verification.inlay_hints(analysis, range()?)),
        Method::TextDocumentPrepareRename => {
            json!(analysis.range(navigation::renamable(analysis, position()?).map_err(failed)?.span))
        }
        Method::TextDocumentReferences => {
            let context: lsp::ReferenceContext = field(&params, "context")?;
            json!(navigation::references(workspace, analysis, position()?, context.include_declaration))
        }
        Method::TextDocumentRename => {
            let new: String = field(&params, "newName")?;
            json!(navigation::rename(workspace, analysis, position()?, &new).map_err(failed)?)
        }
        Method::TextDocumentSemanticTokensFull => {
            json!(lsp::SemanticTokens { result_id: None, data: highlight::semantic_tokens(analysis) })
        }
        _ => return Err(unknown()),
    })
}

fn field<T: serde::de::DeserializeOwned>(params: &Value, name: &str) -> Result<T, Refusal> {
    T::deserialize(&params[name]).map_err(|error| (ErrorCode::InvalidParams, format!("{name}: {error}")))
}

/// No edit for a text with a syntax error, or one whose layout differs only in its line endings.
fn formatting(analysis: &Analysis) -> Vec<lsp::TextEdit> {
    let text = analysis.source().text();
    let formatted = format(analysis.file, text).ok().filter(|formatted| *formatted != text.replace("\r\n", "\n"));
    let whole = analysis.range(Span::new(analysis.file, 0..text.len()));
    formatted.into_iter().map(|formatted| lsp::TextEdit::new(whole, formatted)).collect()
}
