# Expected verdicts. docs/library.md explains the fields.

aka_5g.capsl:
  - { goal: "SECRET Kseaf", role: U, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Kseaf", role: N, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Kseaf", role: H, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES U: SECRET Kseaf DESPITE LATER U", role: U, expect: attack, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES U: N | Kseaf", role: N, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES U: H | N, Rand", role: H, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES N: U | Kseaf", role: U, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES N: U | Kseaf", role: U, expect: attack, evidence: [model-labelled] }

asw.capsl:
  - { goal: "PRECEDES O: R | Text, No", role: R, expect: holds, evidence: [proverif-export] }
  - { goal: "INJECTIVE PRECEDES O: R | Text, No", role: R, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES O: R | Text, Hr", role: R, expect: attack, evidence: [proverif-export] }
  - { goal: "INJECTIVE PRECEDES R: O | Text, No, Nr", role: O, expect: holds, evidence: [proverif-export] }

asw_repaired.capsl:
  - { goal: "PRECEDES O: R | Text, No", role: R, expect: holds, evidence: [proverif-export] }
  - { goal: "INJECTIVE PRECEDES O: R | Text, No", role: R, expect: holds, evidence: [proverif-export] }
  - { goal: "PRECEDES O: R | Text, Hr", role: R, expect: holds, evidence: [proverif-export] }
  - { goal: "INJECTIVE PRECEDES R: O | Text, No, Nr", role: O, expect: holds, evidence: [proverif-export] }

kemtls.capsl:
  - { goal: "SECRET Request", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Request", role: S, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES C: SECRET Request DESPITE LATER S", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES C: SECRET Request DESPITE EXPOSED S", role: C, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES C: HOLDS S: Master, Response", role: C, expect: holds, evidence: [model-labelled] }

noise_ik.capsl:
  - { goal: "PRECEDES I: R | P1", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES I: R | P1", role: R, expect: attack, evidence: [model-labelled] }
  - { goal: "PRECEDES I: R | P1 DESPITE EXPOSED R", role: R, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET P1", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P1", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES I: SECRET P1 DESPITE LATER R", role: I, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES R: SECRET P2 DESPITE EXPOSED R", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P3 DESPITE LATER I, LATER R", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P3 DESPITE LATER I, LATER R", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES R: I | P2", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES I: R | P3 DESPITE EXPOSED R", role: R, expect: holds, evidence: [model-labelled] }

noise_nk.capsl:
  - { goal: "SECRET P1", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P1", role: R, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET P2", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P2", role: R, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES I: SECRET P1 DESPITE LATER R", role: I, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES I: SECRET P3 DESPITE LATER R", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES I: HOLDS R: P1, P2", role: I, expect: holds, evidence: [model-labelled] }

noise_xx.capsl:
  - { goal: "SECRET P2", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P2", role: R, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET P3", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P3", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P4 DESPITE LATER I, LATER R", role: I, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET P4 DESPITE LATER I, LATER R", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES I: R | P3 DESPITE EXPOSED R", role: R, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES R: I | P4 DESPITE EXPOSED I", role: I, expect: holds, evidence: [model-labelled] }

ssh.capsl:
  - { goal: "SECRET Data", role: C, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET Data", role: S, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET Data DESPITE LATER C, LATER S", role: C, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET Data DESPITE LATER C, LATER S", role: S, expect: holds, evidence: [proverif-export] }
  - { goal: "INJECTIVE PRECEDES C: S | H", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES S: C | H, Data", role: C, expect: holds, evidence: [model-labelled] }

sts.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET K DESPITE LATER A, LATER B", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "BELIEVES A: HOLDS B: K", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | K", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "INJECTIVE PRECEDES A: B | K", role: B, expect: holds, evidence: [proverif-export] }

tls13.capsl:
  - { goal: "SECRET Request", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Request", role: S, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET Response", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Response", role: S, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES C: SECRET Request DESPITE LATER S", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "BELIEVES C: SECRET Request DESPITE EXPOSED S", role: C, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES C: HOLDS S: Cap, Request, Response", role: C, expect: holds, evidence: [model-labelled] }

tls13_mutual.capsl:
  - { goal: "SECRET Request", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Request", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Response DESPITE LATER C, LATER S", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET Response DESPITE LATER C, LATER S", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES C: S | Cap, Request DESPITE EXPOSED S", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES S: C | Sap, Response DESPITE EXPOSED C", role: C, expect: holds, evidence: [model-labelled] }

x3dh.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET M DESPITE LATER B", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET M DESPITE LATER B", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | M", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES A: B | M", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES A: B | M DESPITE EXPOSED B", role: B, expect: attack, evidence: [model-labelled] }

x3dh_no_one_time_prekey.capsl:
  - { goal: "SECRET M", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET M", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET M DESPITE LATER B", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "SECRET M DESPITE LATER B", role: B, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES A: B | M", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "INJECTIVE PRECEDES A: B | M", role: B, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES A: B | M DESPITE EXPOSED B", role: B, expect: attack, evidence: [proverif-export] }
