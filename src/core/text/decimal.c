#include "core/text/decimal.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DIGITS 19 /* so that they cannot overflow */
#define MAX_POWER 22
#define DROPPED_BITS 29 /* from a double to a float */
#define MANTISSA_BITS 23
#define ZEROS 0x3030303030303030U /* eight characters */

static bool is_digit(char c)
{
    return (unsigned)(c - '0') < 10;
}

static const char *add_digits(const char *at, uint64_t *number)
{
    for (; is_digit(*at); at++)
        *number = *number * 10 + (uint64_t)(*at - '0');
    return at;
}

/*
 * Digits below 2^53 and a power of ten up to 10^22 are both exact doubles, so their product or quotient is the nearest
 * double to the number (Clinger 1990). Rounding that to a float gives the nearest float, unless it lies exactly halfway
 * between two. That case, and any other form, goes to strtof.
 */
float kgp_read_float(const char *text, char **end)
{
    static const double powers[MAX_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *sign = text + (*text == ' '), *first = sign + (*sign == '-');
    uint64_t digits = 0, bits;
    const char *point = add_digits(first, &digits), *at = *point == '.' ? add_digits(point + 1, &digits) : point;
    ptrdiff_t power = at > point ? point + 1 - at : 0, count = point - first - power;
    if (*at == 'e' && (at[1] == '-' || at[1] == '+') && is_digit(at[2]) && is_digit(at[3])) {
        int exponent = 10 * (at[2] - '0') + at[3] - '0';
        power += at[1] == '-' ? -exponent : exponent;
        at += 4;
    }
    if (count == 0 || count > MAX_DIGITS || digits >> 53 || power < -MAX_POWER || power > MAX_POWER ||
        (*at != ',' && *at != ']'))
        return strtof(text, end);
    double value = power < 0 ? (double)digits / powers[-power] : (double)digits * powers[power];
    memcpy(&bits, &value, sizeof bits);
    if ((bits & ((1U << DROPPED_BITS) - 1)) == 1U << (DROPPED_BITS - 1))
        return strtof(text, end);
    bits |= (uint64_t)(first > sign) << 63;
    memcpy(&value, &bits, sizeof value);
    *end = (char *)at;
    return (float)value;
}

/* A byte for each digit, the first in the lowest. Each step splits all the parts in two at once. */
static uint64_t eight_digits(uint64_t number)
{
    uint64_t parts = number / 10000 | number % 10000 << 32;
    uint64_t high = (parts * 10486 >> 20) & 0x0000007F0000007FU;
    parts = high | (parts - 100 * high) << 16;
    high = (parts * 103 >> 10) & 0x000F000F000F000FU;
    return high | (parts - 10 * high) << 8;
}

/*
 * With just enough places, the decimals that read back as the value span from 1 to 10 units of the last place
 * (Giulietti 2020). So at most one of them ends in 0. That one is the shortest, and without it the nearest is.
 */
size_t kgp_write_float(float value, char text[KGP_FLOAT_ROOM])
{
    static const uint64_t powers[] = {[7] = 10000000, 100000000, 1000000000, 10000000000, 100000000000};
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int exponent = (int)(bits >> MANTISSA_BITS & 0xFF) - 127;
    const uint64_t mantissa = bits & ((1U << MANTISSA_BITS) - 1);
    if (exponent < -13 || exponent > 2 || mantissa == 0) /* below a power of two, floats lie closer than above it */
        return 0;
    /* Times 2^shift, the value and half the step to the next float are whole numbers. 77 / 256 is about log10(2). */
    const int shift = MANTISSA_BITS + 1 - exponent, places = (shift - 1) * 77 / 256 + 1;
    const uint64_t reach = powers[places], scaled = 2 * (mantissa | 1U << MANTISSA_BITS) * reach;
    const uint64_t half = (uint64_t)1 << (shift - 1), ending_in_zero = ((scaled + reach) >> shift) / 10 * 10;
    const uint64_t is_short = -(uint64_t)(ending_in_zero << shift > scaled - reach);
    const uint64_t number = (ending_in_zero & is_short) | ((scaled + half) >> shift & ~is_short);
    const uint64_t first = eight_digits(number / 100000000), last = eight_digits(number % 100000000);
    const int dropped = last ? __builtin_clzll(last) / 8 : places;
    if (dropped >= places || (scaled & (2 * half - 1)) == half)
        return 0;
    const uint64_t digits[4] = {first + ZEROS, last + ZEROS};
    const char *fraction = (const char *)digits + 2 * sizeof *digits - places;
    const size_t negative = bits >> 31;
    text[0] = '-';
    text[negative] = fraction[-1];
    text[negative + 1] = '.';
    memcpy(text + negative + 2, fraction, 2 * sizeof *digits);
    return negative + 2 + (size_t)(places - dropped);
}
