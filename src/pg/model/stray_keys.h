/*
 * Keys are compared exactly, so "Paris " and "paris" are not "Paris". That is seldom what a file's author meant, and
 * the model would quietly be the worse for it. These are warnings, since such keys can also be meant.
 */
#ifndef KGP_STRAY_KEYS_H
#define KGP_STRAY_KEYS_H

#include "core/graph/inputs.h"

void kgp_warn_of_stray_keys(const KgpInputs *inputs);

#endif
