# Expected verdicts, in the form of the library's. Each file's header has the argument.

alive_before_a_step.capsl:
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [model-labelled] }

assigned_server.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }

atom_takes_no_cat.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [model-labelled] }

awkward_names.capsl:
  - { goal: "SECRET New", role: Alice, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET New", role: role, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES role: SECRET c", role: role, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES Alice: role | _1st, New", role: role, expect: holds, evidence: [model-labelled] }

exposed_client_of_one_server.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

field_before_the_end.capsl:
  - { goal: "PRECEDES A: B | N", role: B, expect: attack, evidence: [model-labelled] }

group_secret.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

half_keys.capsl:
  - { goal: "PRECEDES A: B | K", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | Gx", role: B, expect: attack, evidence: [model-labelled] }

hash_as_key.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [model-labelled] }

hash_by_way_of_a_ticket.capsl:
  - { goal: "BELIEVES B: SECRET M", role: B, expect: attack, evidence: [model-labelled] }

honest_servers.capsl:
  - { goal: "SECRET N", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET N", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES C: S | N", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES C: S | N", role: S, expect: attack, evidence: [model-labelled] }

key_of_a_set.capsl:
  - { goal: "SECRET N", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET N", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [model-labelled] }

key_pairs.capsl:
  - { goal: "BELIEVES A: SECRET J", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES A: SECRET L", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

keypair_as_test.capsl:
  - { goal: "BELIEVES B: SECRET M", role: B, expect: attack, evidence: [model-labelled] }

leaked_by_its_maker.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

node_keys.capsl:
  - { goal: "SECRET N", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET N", role: B, expect: holds, evidence: [model-labelled] }

one_server.capsl:
  - { goal: "SECRET N", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET N", role: S, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES A: SECRET N: A, S", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "ALIVE S: A", role: A, expect: holds, evidence: [model-labelled] }

own_guessable_value.capsl:
  - { goal: "BELIEVES A: NOT(N = V)", role: A, expect: attack, evidence: [model-labelled] }

raw_block_cipher.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: attack, evidence: [model-labelled] }

subtype_of_principal.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | Guest", role: B, expect: attack, evidence: [model-labelled] }

two_exposed_principals.capsl:
  - { goal: "PRECEDES A: B | K", role: B, expect: attack, evidence: [model-labelled] }

unnamed_server.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }

xor_that_cancels.capsl:
  - { goal: "BELIEVES B: SECRET M", role: B, expect: attack, evidence: [model-labelled] }

zero_fits_two_types.capsl:
  - { goal: "BELIEVES B: SECRET M", role: B, expect: attack, evidence: [model-labelled] }
