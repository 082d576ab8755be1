// CCCL defines some of the same macros again, with the same values but other spellings. Where warnings are errors,
// that would fail the compile.
#pragma nv_diag_suppress 47
