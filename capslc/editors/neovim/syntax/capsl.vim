" Keywords in capitals. The language server highlights the others, since only a parser can tell them from names.
syntax keyword capslSection TYPESPEC PROTOCOL ENVIRONMENT IMPORTS TYPES VARIABLES CONSTANTS FUNCTIONS DENOTES
syntax keyword capslSection AXIOMS ASSUMPTIONS MESSAGES GOALS AGENT ORDER END
syntax keyword capslProperty CRYPTO FRESH RANDOM PRIVATE SHARED EXPOSED ASSOC COMM
syntax keyword capslKeyword HOLDS BELIEVES KNOWS SECRET INJECTIVE PRECEDES ALIVE AGREE DESPITE LATER OLD
syntax keyword capslKeyword IF THEN ELSE ENDIF INCLUDE ASSUME PROVE AND NOT INVERT
syntax match capslNumber "\<\d\+\>"
syntax match capslArrow "->\|→"
syntax match capslComment "//.*"
syntax region capslComment start="/\*" end="\*/"

highlight default link capslSection Structure
highlight default link capslProperty StorageClass
highlight default link capslKeyword Keyword
highlight default link capslNumber Number
highlight default link capslArrow Operator
highlight default link capslComment Comment

let b:current_syntax = "capsl"
