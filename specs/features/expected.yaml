# Expected verdicts. docs/library.md explains the fields.

agree_price_signed.capsl:
  - { goal: "AGREE A, B: Price | Ref", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Ref", role: A, expect: holds, evidence: [proverif] }

agree_price_unsigned.capsl:
  - { goal: "AGREE A, B: Price | Ref", role: A, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Ref", role: A, expect: holds, evidence: [proverif] }

aka_network_bound.capsl:
  - { goal: "SECRET Key", role: U, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Key", role: N, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Key", role: H, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES U: N | Rand", role: N, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES H: U | Rand", role: U, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES H: U | Rand", role: U, expect: attack, evidence: [proverif] }

aka_unbound.capsl:
  - { goal: "SECRET Key", role: U, expect: attack, evidence: [proverif] }
  - { goal: "SECRET Key", role: N, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Key", role: H, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES U: N | Rand", role: N, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES H: U | Rand", role: U, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES H: U | Rand", role: U, expect: attack, evidence: [proverif] }

arith_echo.capsl:
  - { goal: "BELIEVES B: SECRET Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif] }

arith_minus_one.capsl:
  - { goal: "BELIEVES B: SECRET Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: holds, evidence: [proverif] }

assignment_takes_apart.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Na, K", role: A, expect: holds, evidence: [proverif] }

asw_exchange.capsl:
  - { goal: "PRECEDES O: R | Text, No", role: R, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES O: R | Text, No", role: R, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES O: R | Text, Hr", role: R, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES R: O | Text, No, Nr", role: O, expect: holds, evidence: [proverif] }

asw_exchange_repaired.capsl:
  - { goal: "PRECEDES O: R | Text, No", role: R, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES O: R | Text, No", role: R, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES O: R | Text, Hr", role: R, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES R: O | Text, No, Nr", role: O, expect: holds, evidence: [proverif] }

believes_confirmed.capsl:
  - { goal: "BELIEVES B: HOLDS A: K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES A: HOLDS B: K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "KNOWS A: SECRET K", role: A, expect: holds, evidence: [proverif] }

believes_unconfirmed.capsl:
  - { goal: "BELIEVES B: HOLDS A: K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES A: HOLDS B: K", role: A, expect: attack, evidence: [proverif] }
  - { goal: "KNOWS A: SECRET K", role: A, expect: holds, evidence: [proverif] }

despite_kci_mac.capsl:
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Nb DESPITE EXPOSED B", role: B, expect: attack, evidence: [proverif] }

despite_kci_signature.capsl:
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Nb DESPITE EXPOSED B", role: B, expect: holds, evidence: [proverif] }

despite_key_transport.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER B", role: A, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER B", role: B, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE EXPOSED A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE EXPOSED A", role: B, expect: attack, evidence: [proverif] }

despite_old_nssk.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: S, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE OLD K", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET K DESPITE OLD K", role: B, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K DESPITE OLD K", role: S, expect: holds, evidence: [model-labelled] }

despite_old_otway_rees.capsl:
  - { goal: "SECRET K DESPITE OLD K", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET K DESPITE OLD K", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET K DESPITE OLD K", role: S, expect: holds, evidence: [model-labelled] }

dh_plain.capsl:
  - { goal: "SECRET K", role: A, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: A, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: B, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | K", role: B, expect: attack, evidence: [proverif] }

dh_signed.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | K", role: B, expect: holds, evidence: [proverif] }

divider_digest_checked.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | M", role: B, expect: holds, evidence: [proverif] }

divider_digest_unchecked.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | M", role: B, expect: attack, evidence: [proverif] }

env_exposed_term.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: A, environment: Leaked, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET M", role: B, environment: Leaked, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET M", role: A, environment: OtherKey, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET M", role: B, environment: OtherKey, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | M", role: B, environment: Leaked, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | M", role: B, environment: OtherKey, expect: holds, evidence: [model-labelled] }

env_order_relay.capsl:
  - { goal: "PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Nb", role: B, environment: Overlapping, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | Nb", role: B, environment: InTurn, expect: holds, evidence: [model-labelled] }

held_keys_relay.capsl:
  - { goal: "SECRET K", role: A, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [proverif] }
  - { goal: "SECRET K", role: S, expect: attack, evidence: [proverif] }

held_keys_relay_named.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: S, expect: holds, evidence: [proverif] }

if_downgrade.capsl:
  - { goal: "BELIEVES B: SECRET M", role: B, expect: attack, evidence: [proverif] }

if_mode_signed.capsl:
  - { goal: "BELIEVES B: SECRET M", role: B, expect: holds, evidence: [proverif] }

include_signed_key.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | K, M", role: A, expect: holds, evidence: [proverif] }

include_unsigned_key.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES B: A | K, M", role: A, expect: holds, evidence: [proverif] }

ladder_alive.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Na", role: B, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Na", role: B, expect: attack, evidence: [proverif] }

ladder_precedes.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Na", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Na", role: B, expect: attack, evidence: [proverif] }

less_than_signed.capsl:
  - { goal: "Amount < 100", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "Amount < 100", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "Amount < 1000", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "Amount < 1000", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "Amount < 50", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "Amount < 50", role: B, expect: attack, evidence: [model-labelled] }

less_than_unsigned.capsl:
  - { goal: "Amount < 100", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "Amount < 100", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "Amount < 1000", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "Amount < 1000", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "Amount < 50", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "Amount < 50", role: B, expect: attack, evidence: [model-labelled] }

noise_ik.capsl:
  - { goal: "PRECEDES I: R | T", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES I: R | T", role: R, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES I: R | T DESPITE EXPOSED R", role: R, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET Data", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Data", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Data DESPITE LATER I, LATER R", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Data DESPITE LATER I, LATER R", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES R: I | K3", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES I: R | Data DESPITE EXPOSED R", role: R, expect: holds, evidence: [model-labelled] }

nonce_guessable.capsl:
  - { goal: "BELIEVES A: SECRET Na", role: A, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: attack, evidence: [proverif] }

nonce_unguessable.capsl:
  - { goal: "BELIEVES A: SECRET Na", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: holds, evidence: [proverif] }

percent_nested_ticket.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: S, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: A | B, K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES S: B | A, K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: B | A, K", role: B, expect: attack, evidence: [proverif] }

prove_inner_states.capsl:
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Na, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif] }

pub_checked_first.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES A: SECRET M DESPITE LATER A, LATER B", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | P, M", role: A, expect: holds, evidence: [proverif] }

pub_checked_too_late.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES B: A | P, M", role: A, expect: holds, evidence: [proverif] }

reflection_distinct.capsl:
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: holds, evidence: [proverif] }

reflection_self.capsl:
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: attack, evidence: [proverif] }

regroup_cat.capsl:
  - { goal: "SECRET M", role: A, expect: attack, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: attack, evidence: [proverif] }

regroup_con.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [model-labelled] }

sign_oracle.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: attack, evidence: [model-labelled] }

sign_oracle_hashed.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [proverif] }

sign_then_encrypt_self.capsl:
  - { goal: "BELIEVES A: SECRET K", role: A, expect: attack, evidence: [model-labelled] }

sts.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | K", role: A, expect: attack, evidence: [proverif] }
  - { goal: "PRECEDES A: B | K", role: B, expect: holds, evidence: [proverif] }

sts_named.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | K", role: B, expect: holds, evidence: [proverif] }

tls13_server_auth.capsl:
  - { goal: "SECRET Data", role: C, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Data", role: S, expect: attack, evidence: [proverif] }
  - { goal: "BELIEVES C: SECRET Data DESPITE LATER S", role: C, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES C: HOLDS S: Kapp", role: C, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES S: C | Kapp", role: C, expect: attack, evidence: [proverif] }

type_flaw_name_as_key.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES A: SECRET M", role: A, untyped: true, expect: attack, evidence: [proverif] }

type_flaw_tagged.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES A: SECRET M", role: A, untyped: true, expect: holds, evidence: [proverif] }

typespec_aead_header_bound.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Header, M", role: B, expect: holds, evidence: [proverif] }

typespec_aead_header_free.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Header, M", role: B, expect: attack, evidence: [proverif] }

typespec_equation_hashed.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }

typespec_equation_leak.capsl:
  - { goal: "SECRET M", role: A, expect: attack, evidence: [proverif] }

typespec_kem.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | K", role: A, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Ek", role: B, expect: attack, evidence: [proverif] }

typespec_verify.capsl:
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: holds, evidence: [proverif] }

typespec_verify_skipped.capsl:
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif] }

unreachable_tag_mismatch.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: unreachable, evidence: [proverif] }
  - { goal: "PRECEDES A: B | M", role: B, expect: unreachable, evidence: [proverif] }

x3dh.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES A: SECRET M DESPITE LATER B", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES A: B | M", role: B, expect: holds, evidence: [model-labelled] }

x3dh_unsigned_prekey.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [proverif] }
  - { goal: "BELIEVES A: SECRET M DESPITE LATER B", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES A: B | M", role: B, expect: holds, evidence: [proverif] }

xor_key_chain.capsl:
  - { goal: "SECRET Kab: A, B, S", role: S, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET Kab", role: S, expect: attack, evidence: [model-labelled] }

xor_nsl.capsl:
  - { goal: "BELIEVES B: SECRET Nb", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | Nb", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [model-labelled] }

xor_pad_once.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | M", role: B, expect: attack, evidence: [model-labelled] }

xor_pad_reused.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | M", role: B, expect: attack, evidence: [model-labelled] }

xor_two_shares.capsl:
  - { goal: "SECRET Key", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET Key", role: B, expect: holds, evidence: [model-labelled] }

xor_two_shares_distinct.capsl:
  - { goal: "SECRET Key", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Key", role: B, expect: holds, evidence: [model-labelled] }
