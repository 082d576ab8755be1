/*
 * How arrays are made, compared and summed. Every back end's harness includes this, so the CPU's tests hold for GPUs too.
 * A harness first defines the type u64, SHARED (how to declare a function) and IN_ARRAY (where an array's elements lie).
 */
enum { SIGNED, UNSIGNED, FLOAT16, BFLOAT16, FLOAT32, FLOAT64, FLOAT8_E4M3, FLOAT8_E5M2 };
enum { UNIFORM, NORMAL };

#define NO_MISMATCH (~(u64)0)
#define GOLDEN 0x9e3779b97f4a7c15ul

/* Between the offsets `from` and `to` lie elements, held to the tolerance. Every other byte must be equal. */
typedef struct {
    u64 from, to;
    int kind, width;
    double rtol, atol;
} Rule;

SHARED double magnitude(double x) {
    return x < 0 ? -x : x;
}

SHARED double double_of(u64 bits) {
    union {
        u64 bits;
        double value;
    } both = {bits};
    return both.value;
}

SHARED double float_of(unsigned bits) {
    union {
        unsigned bits;
        float value;
    } both = {bits};
    return both.value;
}

SHARED double half_of(unsigned bits) {
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 0    ? fraction / 16777216.0
                  : exponent == 31 ? float_of(0x7f800000 | fraction << 13)
                                   : float_of((exponent + 112) << 23 | fraction << 13);
    return bits & 0x8000 ? -size : size;
}

/* An E5M2 is the high byte of a half. An E4M3 is 256 times the half with its fields, and only all ones are NaN. */
SHARED double real_of(u64 bits, int kind) {
    unsigned low = (unsigned)bits;
    if (kind == FLOAT64) return double_of(bits);
    if (kind == FLOAT32 || kind == BFLOAT16) return float_of(low << (kind == BFLOAT16 ? 16 : 0));
    if (kind == FLOAT8_E4M3) low = (low & 127) == 127 ? 0x7fff : (low & 128) << 8 | (low & 127) << 7;
    return half_of(kind == FLOAT8_E5M2 ? low << 8 : low) * (kind == FLOAT8_E4M3 ? 256 : 1);
}

/* Each element is in the low bits of its argument. */
SHARED int agrees(u64 actual, u64 expected, const Rule* rule) {
    if (rule->kind >= FLOAT16) {
        double a = real_of(actual, rule->kind), e = real_of(expected, rule->kind);
        /* NaN fails both tests, and an infinity agrees only with itself. */
        return a == e || (e - e == 0 && magnitude(a - e) <= rule->atol + rule->rtol * magnitude(e));
    }
    /* With the sign bit flipped, signed numbers are in the order of unsigned ones, and no difference overflows. */
    u64 zero = rule->kind == SIGNED ? (u64)1 << (8 * rule->width - 1) : 0, a = actual ^ zero, e = expected ^ zero;
    return (double)(a > e ? a - e : e - a) <= rule->atol + rule->rtol * (double)(e > zero ? e - zero : zero - e);
}

/* The offset of the first element or byte that disagrees among the eight bytes at `offset`. */
SHARED u64 mismatch(u64 actual, u64 expected, u64 offset, const Rule* rule) {
    u64 mask = ~(u64)0 >> (64 - 8 * rule->width);
    for (int byte = 0; byte < 8; byte += rule->width) {
        u64 a = actual >> 8 * byte & mask, e = expected >> 8 * byte & mask, at = offset + byte;
        if (at >= rule->from && at < rule->to ? !agrees(a, e, rule) : a != e) return at;
    }
    return NO_MISMATCH;
}

/* The finaliser of SplitMix64. */
SHARED u64 finalise(u64 z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ul;
    z = (z ^ z >> 27) * 0x94d049bb133111ebul;
    return z ^ z >> 31;
}

/* A checksum is the sum of these over all words, in any order. */
SHARED u64 scramble(u64 word, u64 index) {
    return finalise(word + index * GOLDEN);
}

/* The nearest value of a floating-point kind, ties to even. The value lies within the kind's range. */
SHARED u64 rounded(double value, int kind) {
    union {
        double value;
        u64 bits;
    } wide = {value};
    if (kind == FLOAT64) return wide.bits;
    int fraction = kind == FLOAT32 ? 23 : kind == FLOAT16 ? 10 : kind == BFLOAT16 ? 7 : kind == FLOAT8_E4M3 ? 3 : 2;
    int bias = kind == FLOAT32 || kind == BFLOAT16 ? 127 : kind == FLOAT8_E4M3 ? 7 : 15;
    int sign = kind == FLOAT32 ? 31 : kind >= FLOAT8_E4M3 ? 7 : 15;
    int exponent = (int)(wide.bits >> 52 & 2047) - 1023;
    if (exponent < 1 - bias) exponent = 1 - bias;
    /* The significand's leading bit, and any carry from rounding, add to the exponent. */
    u64 significand = (u64)rint(magnitude(value) * double_of((u64)(1023 + fraction - exponent) << 52));
    return wide.bits >> 63 << sign | (((u64)(exponent + bias - 1) << fraction) + significand);
}

/* Element `index` of a random array, bit for bit as RandomElements.java has it. The bounds are as in Uniform.java. */
SHARED u64 uniform(u64 seed, u64 index, int kind, u64 min, u64 max) {
    u64 drawn = finalise(seed + index * GOLDEN);
    if (kind >= FLOAT16) {
        double low = double_of(min), high = double_of(max);
        double value = 2 * fma((drawn >> 11) / 9007199254740992.0, high / 2 - low / 2, low / 2);
        return rounded(value < high ? value : high, kind);
    }
    u64 last = max - min, mask = last;
    for (int shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
    while ((drawn & mask) > last) drawn = finalise(drawn + GOLDEN);
    return min + (drawn & mask);
}

SHARED double largest(int kind) {
    return real_of(kind == FLOAT64       ? 0x7feffffffffffffful
                   : kind == FLOAT32     ? 0x7f7fffff
                   : kind == BFLOAT16    ? 0x7f7f
                   : kind == FLOAT16     ? 0x7bff
                   : kind == FLOAT8_E4M3 ? 0x7e
                                         : 0x7b,
                   kind);
}

/* Marsaglia's polar method, as in Normal.java. */
SHARED u64 normal(u64 seed, u64 index, int kind, double mean, double deviation) {
    for (u64 drawn = finalise(seed + index * GOLDEN);; drawn = finalise(drawn + GOLDEN)) {
        double x = (int)drawn / 2147483648.0, y = (int)(drawn >> 32) / 2147483648.0, square = fma(x, x, y * y);
        if (square > 0 && square < 1) {
            double value = fma(x * sqrt(-2 * log(square) / square), deviation, mean), most = largest(kind);
            return rounded(value > most ? most : value < -most ? -most : value, kind);
        }
    }
}

/* The shape and its two parameters are as in Distribution.java. */
SHARED u64 drawn_from(int shape, u64 seed, u64 index, int kind, u64 a, u64 b) {
    return shape == NORMAL ? normal(seed, index, kind, double_of(a), double_of(b)) : uniform(seed, index, kind, a, b);
}

SHARED void store(IN_ARRAY void* array, u64 index, int width, u64 bits) {
    if (width == 1) ((IN_ARRAY unsigned char*)array)[index] = bits;
    if (width == 2) ((IN_ARRAY unsigned short*)array)[index] = bits;
    if (width == 4) ((IN_ARRAY unsigned*)array)[index] = bits;
    if (width == 8) ((IN_ARRAY u64*)array)[index] = bits;
}
