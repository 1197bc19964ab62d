# Expected verdicts. docs/library.md explains the fields.

agree-before-the-end.capsl:
  - { goal: "AGREE A, B: V | N DESPITE LATER A", role: A, expect: attack, evidence: [model-labelled] }

any-insider-opens.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

assumed-equal.capsl:
  - { goal: "SECRET K", role: A, expect: unreachable, evidence: [model-labelled] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET K", role: A, environment: E, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET K", role: B, environment: E, expect: unreachable, evidence: [model-labelled] }

certificate-function.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }

cipher-in-a-sum.capsl:
  - { goal: "SECRET P", role: B, expect: attack, evidence: [model-labelled] }

ciphers-cancel-in-a-sum.capsl:
  - { goal: "BELIEVES B: SECRET P", role: B, expect: attack, evidence: [model-labelled] }

derived-key-with-an-identifier.capsl:
  - { goal: "BELIEVES A: SECRET N DESPITE LATER A", role: A, expect: attack, evidence: [model-labelled] }

holder-is-a-constant.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES A: SECRET N DESPITE LATER S", role: A, expect: attack, evidence: [model-labelled] }

invert-of-a-rewritten-term.capsl:
  - { goal: "SECRET N", role: A, expect: attack, evidence: [model-labelled] }

key-from-a-master-secret.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES A: SECRET N DESPITE LATER A", role: A, expect: attack, evidence: [model-labelled] }

key-is-a-computed-name.capsl:
  - { goal: "SECRET N", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET N", role: A, environment: E, expect: attack, evidence: [model-labelled] }

key-issued-in-a-subprotocol.capsl:
  - { goal: "BELIEVES A: SECRET M DESPITE LATER A", role: A, expect: attack, evidence: [model-labelled] }

key-of-another-kind.capsl:
  - { goal: "V = N", role: B, expect: attack, evidence: [model-labelled] }

key-that-is-any-principal.capsl:
  - { goal: "SECRET M", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET M", role: A, environment: Plain, expect: holds, evidence: [model-labelled] }

law-after-swap.capsl:
  - { goal: "W = N", role: B, expect: holds, evidence: [model-labelled] }

list-as-a-summand.capsl:
  - { goal: "BELIEVES B: SECRET N", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES B: SECRET K", role: B, expect: holds, evidence: [model-labelled] }

master-secret-of-one-server.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET M", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES A: SECRET M DESPITE LATER S", role: A, expect: attack, evidence: [model-labelled] }

nested-encryption.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [scyther] }
  - { goal: "BELIEVES A: SECRET N", role: A, untyped: true, expect: attack, evidence: [proverif] }

no-server-declared.capsl:
  - { goal: "SECRET N", role: C, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET N", role: D, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET N", role: C, environment: NoServer, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET N", role: D, environment: NoServer, expect: unreachable, evidence: [model-labelled] }

one-answer-two-challenges.capsl:
  - { goal: "PRECEDES A: B", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES A: B", role: B, expect: attack, evidence: [model-labelled] }

onion-under-any-key.capsl:
  - { goal: "SECRET N", role: B, expect: attack, evidence: [model-labelled] }

paired-key-has-no-half.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }

partner-assigned-late.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

partner-learned-late.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: attack, evidence: [proverif] }

power-out-of-a-sum.capsl:
  - { goal: "BELIEVES B: SECRET N", role: B, expect: attack, evidence: [model-labelled] }

private-destructor.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }

re-encryption.capsl:
  - { goal: "PRECEDES A: B | N", role: B, expect: holds, evidence: [model-labelled] }

reencrypted-for-anyone.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

secret-in-a-name.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: attack, evidence: [model-labelled] }

signed-ephemeral-key.capsl:
  - { goal: "SECRET K", role: S, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET K", role: C, expect: holds, evidence: [model-labelled] }

successor-in-a-sum.capsl:
  - { goal: "BELIEVES A: SECRET N", role: A, expect: holds, evidence: [model-labelled] }

sum-relayed.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: attack, evidence: [model-labelled] }

sum-relayed-safely.capsl:
  - { goal: "BELIEVES A: SECRET M", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES B: SECRET K", role: B, expect: holds, evidence: [model-labelled] }

sum-sent-back.capsl:
  - { goal: "SECRET N", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET N", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET K", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [model-labelled] }

sum-solved-early.capsl:
  - { goal: "SECRET N", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET N", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET K", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [model-labelled] }

sum-twice.capsl:
  - { goal: "BELIEVES B: SECRET S", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES B: SECRET S", role: B, environment: Once, expect: attack, evidence: [model-labelled] }

sum-undone-in-an-action.capsl:
  - { goal: "BELIEVES B: SECRET K", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES B: SECRET M", role: B, expect: holds, evidence: [model-labelled] }

sum-with-a-hash.capsl:
  - { goal: "BELIEVES B: SECRET N", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES B: SECRET M", role: B, expect: holds, evidence: [model-labelled] }

undone-sum-builds.capsl:
  - { goal: "BELIEVES B: SECRET N", role: B, expect: attack, evidence: [model-labelled] }

zero-as-key.capsl:
  - { goal: "BELIEVES B: SECRET M", role: B, expect: attack, evidence: [model-labelled] }
