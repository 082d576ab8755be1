/* Replaces each byte of `in` by table[byte % 64]: the C counterpart of lookup.cu.
 *
 * METHOD  byte: one entry at a time; word: four bytes to a load and a store; pair: two entries at a time, from a
 *         table of all 4,096 pairs that is built first
 * UNROLL  iterations of the inner loop that are written out
 * AHEAD   words between a prefetch and its use; 0 for none
 */
#include <stdint.h>

uint8_t table[64];

void lookup(uint32_t* restrict out, const uint32_t* restrict in, int32_t count) {
#if METHOD_pair
    uint16_t pairs[64 * 256];
    for (int high = 0; high < 64; high++)
        for (int low = 0; low < 64; low++) pairs[high << 8 | low] = table[high] << 8 | table[low];
#endif
    for (int32_t line = 0; line < count; line += 16) {
#if AHEAD
        __builtin_prefetch((const void*)((uintptr_t)(in + line) + 4 * AHEAD));
#endif
        const int32_t end = count - line < 16 ? count : line + 16;
#pragma unroll UNROLL
        for (int32_t i = line; i < end; i++) {
#if METHOD_byte
            for (int b = 0; b < 4; b++) ((uint8_t*)(out + i))[b] = table[((const uint8_t*)(in + i))[b] & 63];
#elif METHOD_word
            const uint32_t word = in[i];
            out[i] = table[word & 63] | table[word >> 8 & 63] << 8 | table[word >> 16 & 63] << 16
                     | (uint32_t)table[word >> 24 & 63] << 24;
#else
            const uint32_t word = in[i] & 0x3f3f3f3f;
            out[i] = pairs[word & 0xffff] | (uint32_t)pairs[word >> 16] << 16;
#endif
        }
    }
}
