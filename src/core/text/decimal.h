/* Floats as decimal text, with short cuts for the sizes that the elements of vectors have. */
#ifndef KGP_DECIMAL_H
#define KGP_DECIMAL_H

#include "core/base/host.h"

#define KGP_FLOAT_ROOM 20

/* strtof, with the same results, and several times faster on the elements of a list such as [-0.12345678, 1.5e-05]. */
float kgp_read_float(const char *text, char **end);

/*
 * Writes the shortest decimal that reads back as the value, and of those the nearest, such as -0.0123. It may use all
 * the room. Returns the length, or 0 for a value that it leaves to a general method: one under 2^-13, from 8 on, or a
 * few others.
 */
size_t kgp_write_float(float value, char text[KGP_FLOAT_ROOM]);

#endif
