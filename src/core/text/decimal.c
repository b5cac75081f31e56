/*
 * Digits below 2^53 and a power of ten up to 10^22 are both exact doubles, so their product or quotient is the nearest
 * double to the number (Clinger 1990). Rounding that to a float gives the nearest float, unless it lies exactly halfway
 * between two. That case, and any other form, goes to strtof.
 */
#include "core/text/decimal.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/host.h"

#define MAX_DIGITS 19 /* so that they cannot overflow */
#define MAX_POWER 22
#define DROPPED_BITS 29 /* from a double to a float */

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
