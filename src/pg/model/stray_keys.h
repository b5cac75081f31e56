/*
 * Keys are compared exactly, so "Paris " and "paris" are not "Paris". That is seldom what a file's author meant, and
 * the model would quietly be the worse for it. These are warnings, since such keys can also be meant.
 */
#ifndef KGP_STRAY_KEYS_H
#define KGP_STRAY_KEYS_H

#include "core/model/update.h"

void kgp_warn_of_stray_keys(const KgpInputs *inputs);
void kgp_warn_of_new_strays(KgpPool *pool, const KgpModel *model, const KgpUpdate *update); /* among its new keys */

#endif
