# Expected verdicts. docs/library.md explains the fields.

ap10.capsl: []

ap20.capsl: []

ap30.capsl: []

ap40.capsl: []

ap50.capsl: []

nspk_test.capsl:
  - { goal: "SECRET Na", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Na", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Nb", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | Na", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES B: A | Nb", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Na", role: A, environment: Test, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Na", role: B, environment: Test, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Nb", role: A, environment: Test, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Nb", role: B, environment: Test, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | Na", role: B, environment: Test, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES B: A | Nb", role: A, environment: Test, expect: holds, evidence: [model-labelled] }

simple.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET K", role: B, expect: attack, evidence: [model-labelled] }
