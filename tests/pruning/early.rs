//! A run uses the key of a partner whose name turns out to have a later value in it.

use super::*;

#[test]
fn a_run_opens_a_cipher_with_the_key_of_a_partner_that_its_fresh_value_will_name() {
    let tags = nested("mac(L, ", 7, "1");
    protocol(&format!(
        "VARIABLES D, E, F: Node; X: Field; Kde: Skey; W, Z: Atom;
         FUNCTIONS alias(Nonce): Node; tag(Skey, Field): Atom; CONSTANTS Bob: Node;
         ASSUMPTIONS HOLDS D: E, Kde; HOLDS E: Kde, F; HOLDS F: E; BELIEVES E: E = Bob;
         MESSAGES D -> E: 1%{{X}}Kde; E -> D: N, tag(L, [alias(N), X])%Z; D -> E: D, Z%tag(L, [D, X]), 1%W;
           E -> F: mac(L, W)%{tags}; F -> E: M;
         GOALS BELIEVES F: SECRET M;"
    ))
    .is_attacked();
}

/// E sends a hash of the key that it shares with D, gets it back, and only then makes the `N` that is in D's name.
fn named_after_a_later_value(opening: &str, returned: &str, last: &str) -> Case {
    let tags = nested("mac(L, ", 7, "1");
    protocol(&format!(
        "VARIABLES D, E, F, G: Node; Kde: Skey; {ATOMS}
         FUNCTIONS alias(Nonce): Node; tag(Skey, Field): Atom; wrap(Skey, Field): Atom; CONSTANTS Bob: Node;
         ASSUMPTIONS HOLDS D: E, Kde, G; HOLDS E: Kde, F; HOLDS F: E; BELIEVES E: E = Bob;
         MESSAGES D -> G: 1%Y; G -> D: wrap(L, Y)%V; D -> E: 1; E -> D: sha(Kde)%U; {opening}
           D -> E: D, Z%tag(L, [D, {returned}]), 1%W; E -> F: mac(L, W)%{tags}; F -> E: {last};
         GOALS BELIEVES F: SECRET M;"
    ))
}

#[test]
fn a_value_may_be_in_a_message_before_it_is_made() {
    let made_by = |role| format!("D -> {role}: 1%X; {role} -> D: N, tag(L, [alias(N), X])%Z;");
    named_after_a_later_value(&made_by("E"), "sha(Kde)", "M").is_attacked();
    named_after_a_later_value(&made_by("G"), "sha(Kde)", "M").is_attacked();
}

#[test]
fn a_value_may_be_in_a_message_before_it_is_made_where_only_induction_applies() {
    let opening = "D -> E: 1%X; E -> D: N, tag(L, [alias(N), X])%Z;";
    named_after_a_later_value(opening, "wrap(L, sha(Kde))", "M, 2^3").is_attacked();
}

#[test]
fn a_run_that_never_learns_the_name_may_lose_a_value_made_from_it() {
    let tags = nested("mac(L, ", 7, "1");
    protocol(&format!(
        "VARIABLES D, E, F, G: Node; Kde: Skey; {ATOMS}
         FUNCTIONS alias(Nonce): Node; tag(Skey, Field): Atom; CONSTANTS Bob: Node;
         ASSUMPTIONS HOLDS D: E, Kde, G, F; HOLDS E: Kde; HOLDS F: D; BELIEVES D: E = Bob;
         MESSAGES D -> E: 1; V = sha(Kde);/ D -> G: 1%X; G -> D: N, tag(L, [alias(N), X])%tag(L, [D, sha(Kde)]), 1%W;
           D -> F: mac(L, W)%{tags}, 2%V; F -> D: M;
         GOALS BELIEVES F: SECRET M DESPITE OLD V;"
    ))
    .is_attacked();
}
