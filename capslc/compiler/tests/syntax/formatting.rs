//! The canonical layout.

use crate::{EVERYTHING, format};

#[track_caller]
fn check(name: &str, text: &str) {
    let formatted = format(text).unwrap();
    assert_eq!(format(&formatted).unwrap(), formatted);
    insta::assert_snapshot!(name, format!("{text}\n=== is formatted as ===\n{formatted}"), "");
}

#[test]
fn canonical_text_stays_as_it_is() {
    assert_eq!(format(EVERYTHING).unwrap(), EVERYTHING);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for ending in ["\r\n", "\r", " \t\n"] {
        assert_eq!(format(&format!("\u{feff}{}", EVERYTHING.replace('\n', ending))).unwrap(), EVERYTHING);
    }
}

#[test]
fn a_dense_text_is_spread_out() {
    check(
        "dense",
        "protocol P;variables A,B:PKUser,crypto;messages 1 .A→B:{ A,Na } pk (B)% T;if X=1 then B->A:X else X=Y endif end typespec T;end",
    );
}

#[test]
fn comments_stay_between_their_tokens() {
    check(
        "comments",
        "\n\n// first\n\n\n/* second */ PROTOCOL /* name */ P; // é\nMESSAGES\n\n\nA -> B: A, // who\n// why\nNa /* what */ ; /* one */ // two\n    // last step\nEND; // end\n// after",
    );
}

#[test]
fn a_long_entry_breaks_at_its_outermost_commas() {
    let ticket = "{Client, Server, SessionKey, Lifetime, Timestamp1}k(Server, Authority)";
    check(
        "long",
        &format!(
            "PROTOCOL P; MESSAGES 1. Authority -> Client: {ticket}%Ticket, {ticket}, {{{ticket}, {ticket}}}K; END;"
        ),
    );
}

#[test]
fn text_with_a_syntax_error_is_not_formatted() {
    assert_eq!(format("PROTOCOL P; MESSAGES A -> B A; END;"), None);
}
