# Expected verdicts. docs/library.md explains the fields.

andrew_rpc.capsl:
  - { goal: "SECRET Kn", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kn", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Kn", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Kn", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES B: A | Kn", role: A, expect: attack, evidence: [proverif] }

andrew_rpc_ban.capsl:
  - { goal: "SECRET Kn", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kn", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Kn", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Kn", role: A, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Kn", role: A, expect: holds, evidence: [proverif] }

andrew_rpc_ban_concrete.capsl:
  - { goal: "SECRET Kn", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET Kn", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | Na, Kn", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | Nb", role: A, expect: attack, evidence: [proverif-export] }

andrew_rpc_lowe.capsl:
  - { goal: "SECRET Kn", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET Kn", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | Na, Kn", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | Nb", role: A, expect: attack, evidence: [proverif-export] }

bilateral_key_exchange.capsl:
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Na, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Kab, Na, Nb", role: A, expect: holds, evidence: [proverif] }

bull.capsl:
  - { goal: "BELIEVES A: SECRET Kab", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "BELIEVES S: SECRET Kab: A, B", role: S, expect: attack, evidence: [model-labelled] }

carlsen.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab, Na", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Nc", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: B | A, Kab", role: B, expect: holds, evidence: [proverif] }

denning_sacco_lowe.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Kab, Nb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }

denning_sacco_public.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "BELIEVES A: SECRET Kab: A, B", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab, Ta", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab", role: B, expect: attack, evidence: [proverif] }

denning_sacco_symmetric.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: A | B, Kab, Ts", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Kab, Ts", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab", role: B, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: A | Kab", role: A, expect: attack, evidence: [proverif] }

diffie_hellman.capsl:
  - { goal: "SECRET M", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "SECRET M", role: B, expect: attack, evidence: [proverif-export] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES A: B | M", role: B, expect: attack, evidence: [proverif-export] }

encrypted_key_exchange.capsl:
  - { goal: "SECRET R", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "SECRET R", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | R", role: A, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES A: B | R", role: B, expect: attack, evidence: [proverif-export] }

ffgg3.capsl:
  - { goal: "SECRET M", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET M", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | M", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | M", role: A, expect: attack, evidence: [proverif, scyther] }

gong.capsl:
  - { goal: "SECRET K", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET K", role: B, expect: holds, evidence: [model-labelled] }
  - { goal: "SECRET K", role: S, expect: holds, evidence: [model-labelled] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [model-labelled] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [model-labelled] }

iso9798_2_five_pass.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Ra, Rb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Kab, Ra, Rb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES S: A | B, Kab", role: A, expect: attack, evidence: [proverif, scyther] }

iso9798_2_four_pass.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Kab", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab", role: B, expect: attack, evidence: [proverif] }

iso9798_2_one_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Ta, Text", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Ta, Text", role: B, expect: attack, evidence: [proverif] }

iso9798_2_three_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Ra, Rb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Ra, Rb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Ra, Rb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Ra", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Ra", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "BELIEVES B: SECRET Rb", role: B, expect: attack, evidence: [proverif, scyther] }

iso9798_2_two_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Rb, Text", role: B, expect: holds, evidence: [proverif] }

iso9798_2_two_pass_mutual.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "PRECEDES A: B | Ta", role: B, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | Tb", role: A, expect: attack, evidence: [proverif-export] }

iso9798_3_one_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Ta, Text", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Ta, Text", role: B, expect: attack, evidence: [proverif] }

iso9798_3_three_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Ra, Rb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Ra, Rb", role: A, expect: holds, evidence: [proverif, scyther] }

iso9798_3_two_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Rb, Text", role: B, expect: holds, evidence: [proverif] }

iso9798_3_two_pass_mutual.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Ta", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Tb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES B: A | Tb", role: A, expect: attack, evidence: [proverif] }

iso9798_3_two_pass_parallel.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Ra, Rb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Ra, Rb", role: A, expect: attack, evidence: [proverif, scyther] }

iso9798_4_one_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Ta, Text", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Ta, Text", role: B, expect: attack, evidence: [proverif] }

iso9798_4_three_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Ra, Rb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Ra, Rb", role: A, expect: holds, evidence: [proverif] }

iso9798_4_two_pass.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Rb, Text", role: B, expect: holds, evidence: [proverif] }

iso9798_4_two_pass_mutual.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif-export] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif-export] }
  - { goal: "PRECEDES A: B | Ta", role: B, expect: attack, evidence: [proverif-export] }
  - { goal: "PRECEDES B: A | Tb", role: A, expect: attack, evidence: [proverif-export] }

kao_chow_1.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Nb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Nb, Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Nb, Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: B | Kab", role: B, expect: holds, evidence: [proverif] }

kao_chow_2.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Nb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: B | Kab", role: B, expect: holds, evidence: [proverif] }

kao_chow_3.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Nb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: B | Kab", role: B, expect: holds, evidence: [proverif] }

kerberos_v5.capsl:
  - { goal: "SECRET Kcg", role: C, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kcg", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kcg", role: G, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kcs", role: C, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kcs", role: G, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kcs", role: S, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: C | G, Kcg", role: C, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES C: G | Kcg, T2", role: G, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES C: S | Kcs, T4", role: S, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES S: C | Kcs, T4", role: C, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES C: S | Kcs, T4", role: S, expect: attack, evidence: [proverif] }

ksl.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Ma", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Mb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Mb", role: B, expect: holds, evidence: [proverif] }

ksl_lowe.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Ma", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Mb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Mb", role: B, expect: holds, evidence: [proverif] }

neuman_stubblebine.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Tb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Mb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Ma", role: A, expect: holds, evidence: [proverif] }

neuman_stubblebine_hwang.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Tb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Mb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Ma", role: A, expect: holds, evidence: [proverif] }

non_reversible_function.capsl:
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Ra, Rb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Kab, Ra", role: A, expect: holds, evidence: [proverif] }

ns_signature.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE S: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Text", role: B, expect: attack, evidence: [proverif] }

ns_symmetric.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: B | Kab", role: B, expect: holds, evidence: [proverif] }

ns_symmetric_amended.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb", role: S, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Kab, Nc", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }

nsl.capsl:
  - { goal: "SECRET Na", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Na", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na, Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Na, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Na, Nb", role: A, expect: holds, evidence: [proverif] }

nsl_server.capsl:
  - { goal: "SECRET Na", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Na", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: holds, evidence: [proverif] }

nsl_three_party.capsl:
  - { goal: "SECRET Na", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Na", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Na", role: C, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nc", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nc", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nc", role: C, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Nb: A, B", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb: A, B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES C: A | B, Na, Nb, Nc", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | C, Na, Nb, Nc", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: C | A, Na, Nb, Nc", role: C, expect: holds, evidence: [proverif] }

nspk.capsl:
  - { goal: "SECRET Na", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Na", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na, Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Na, Nb", role: B, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Na, Nb", role: A, expect: holds, evidence: [proverif] }

nspk_server.capsl:
  - { goal: "SECRET Na", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Na", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Na: A, B", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Na: A, B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na, Nb", role: A, expect: attack, evidence: [proverif, scyther] }

otway_rees.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Na", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Na", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: A | Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | M", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | M", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: attack, evidence: [proverif, scyther] }

otway_rees_paulson.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: A | B, Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | A, Kab", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: attack, evidence: [proverif, scyther] }

otway_rees_paulson_flawed.capsl:
  - { goal: "SECRET Kab", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: A | B, Kab", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | A, Kab", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: attack, evidence: [proverif, scyther] }

shamir_three_pass.capsl:
  - { goal: "SECRET M", role: A, expect: attack, evidence: [model-labelled] }
  - { goal: "SECRET M", role: B, expect: attack, evidence: [model-labelled] }
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [model-labelled] }

smartright.capsl:
  - { goal: "BELIEVES C: SECRET Cw", role: C, expect: holds, evidence: [model-labelled] }
  - { goal: "INJECTIVE PRECEDES C: T | VoKey, VoRi", role: T, expect: holds, evidence: [model-labelled] }
  - { goal: "PRECEDES C: T | Cw", role: T, expect: attack, evidence: [model-labelled] }

splice_as.capsl:
  - { goal: "BELIEVES C: SECRET N2", role: C, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: C", role: C, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: C | N2", role: C, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES C: S | T", role: S, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES C: S | T", role: S, expect: attack, evidence: [proverif] }

splice_as_clark_jacob.capsl:
  - { goal: "BELIEVES C: SECRET N2", role: C, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: C", role: C, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES S: C | N2", role: C, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES C: S | T", role: S, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES C: S | T", role: S, expect: attack, evidence: [proverif] }

splice_as_hwang_chen.capsl:
  - { goal: "ALIVE S: C", role: C, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES S: C | N2", role: C, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES C: S | T", role: S, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES C: S | T", role: S, expect: attack, evidence: [proverif] }

tls_paulson.capsl:
  - { goal: "SECRET Pms", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Pms", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Ks", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Ks", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Nb, Pms", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Sid, Pa, Pb, Pms", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Sid, Pa, Pb, Pms", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Na, Nb, Pms", role: A, expect: holds, evidence: [proverif] }

tmn.capsl:
  - { goal: "SECRET Kb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Kb", role: S, expect: attack, evidence: [proverif, scyther] }
  - { goal: "SECRET Kb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "BELIEVES A: SECRET Ka", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kb", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: S | Ka", role: S, expect: attack, evidence: [proverif, scyther] }

wide_mouthed_frog.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: S | B, Kab", role: S, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES S: B | Kab", role: B, expect: attack, evidence: [proverif] }

wide_mouthed_frog_lowe.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab, Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab, Nb", role: A, expect: attack, evidence: [proverif, scyther] }

woo_lam_mutual.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Nb, Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES B: A | Na, Nb, Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Na, Nb", role: B, expect: holds, evidence: [proverif] }

woo_lam_pi.capsl:
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | A, Nb", role: B, expect: attack, evidence: [proverif, scyther] }

woo_lam_pi_1.capsl:
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | A, Nb", role: B, expect: attack, evidence: [proverif, scyther] }

woo_lam_pi_2.capsl:
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | A, Nb", role: B, expect: attack, evidence: [proverif, scyther] }

woo_lam_pi_3.capsl:
  - { goal: "ALIVE A: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE S: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | A, Nb", role: B, expect: attack, evidence: [proverif, scyther] }

woo_lam_pi_f.capsl:
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif] }
  - { goal: "ALIVE S: B", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES S: B | Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES S: B | A, Nb", role: B, expect: attack, evidence: [proverif, scyther] }

x509_one_pass.capsl:
  - { goal: "SECRET Ya", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Ya", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "BELIEVES A: SECRET Xa", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "ALIVE A: B", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Xa, Ya", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Na, Xa, Ya", role: B, expect: attack, evidence: [proverif] }

x509_one_pass_hashed.capsl:
  - { goal: "SECRET Ya", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Ya", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Xa, Ya", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Na, Xa, Ya", role: B, expect: attack, evidence: [proverif] }

x509_three_pass.capsl:
  - { goal: "SECRET Ya", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Ya", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Yb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Yb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Na, Ya", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: attack, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Na, Nb, Yb", role: A, expect: holds, evidence: [proverif] }

x509_three_pass_ban.capsl:
  - { goal: "SECRET Ya", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Ya", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Yb", role: A, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Yb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Na, Nb, Ya", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES B: A | Na, Nb, Yb", role: A, expect: holds, evidence: [proverif] }

yahalom.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na, Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }

yahalom_ban.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "ALIVE B: A", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "PRECEDES A: B | Na", role: B, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }

yahalom_lowe.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Nb", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na, Nb", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES A: B | S, Kab, Nb", role: B, expect: holds, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }
  - { goal: "INJECTIVE PRECEDES S: A | Kab", role: A, expect: holds, evidence: [proverif] }

yahalom_paulson.capsl:
  - { goal: "SECRET Kab", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "SECRET Kab", role: B, expect: holds, evidence: [proverif] }
  - { goal: "SECRET Kab", role: S, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Na", role: A, expect: holds, evidence: [proverif, scyther] }
  - { goal: "PRECEDES B: A | Kab", role: A, expect: attack, evidence: [proverif, scyther] }
  - { goal: "INJECTIVE PRECEDES A: B | Kab, Nb", role: B, expect: holds, evidence: [proverif] }
