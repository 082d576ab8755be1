// C++ has bool, true and false as keywords.
#define __bool_true_false_are_defined 1
