//! The prelude names that carry a built-in meaning. In CIL they always mean the prelude's symbols, because the
//! compiler renames a user's declaration that hides one.

pub const UNK: &str = "UNK";

pub const OBJECT: &str = "Object";
pub const ROLE: &str = "Role";
pub const BOOLEAN: &str = "Boolean";
pub const FIELD: &str = "Field";
pub const TAPE: &str = "Tape";
pub const ATOM: &str = "Atom";
pub const PRINCIPAL: &str = "Principal";
pub const SERVER: &str = "Server";
pub const NAT: &str = "Nat";
pub const SKEY: &str = "Skey";
pub const PKEY: &str = "Pkey";

pub const TRUE: &str = "true";
pub const FALSE: &str = "false";
/// Binary and associative. The normal form nests to the right.
pub const CAT: &str = "cat";
pub const CON: &str = "con";
pub const SE: &str = "se";
pub const SD: &str = "sd";
pub const PED: &str = "ped";
pub const PK: &str = "pk";
pub const SK: &str = "sk";
pub const PUB: &str = "pub";
pub const KEYPAIR: &str = "keypair";
pub const CSK: &str = "csk";
pub const SSK: &str = "ssk";
pub const XOR: &str = "xor";
/// The unit of `xor`.
pub const ZERO: &str = "0";
pub const ONE: &str = "1";
pub const PLS: &str = "pls";
pub const MNS: &str = "mns";
pub const TMS: &str = "tms";
pub const DIV: &str = "div";
pub const EXP: &str = "exp";
pub const KAP: &str = "kap";
pub const KAS: &str = "kas";

/// The operators whose values are just bits, and so fit every atomic type but a principal.
pub const BITWISE: [&str; 5] = [XOR, PLS, MNS, TMS, DIV];

/// The functions of a key and a text that cancel against each other.
pub const CIPHERS: [&str; 3] = [PED, SE, SD];
