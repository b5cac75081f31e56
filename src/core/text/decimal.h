/* Reads floats from text. */
#ifndef KGP_DECIMAL_H
#define KGP_DECIMAL_H

/* strtof, with the same results, and several times faster on the elements of a list such as [-0.12345678, 1.5e-05]. */
float kgp_read_float(const char *text, char **end);

#endif
