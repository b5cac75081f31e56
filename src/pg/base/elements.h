/* Between SQL arrays and their elements. */
#ifndef KGP_ELEMENTS_H
#define KGP_ELEMENTS_H

#include "pg/base/value.h"

KgpValues kgp_array_elements(KgpValue array); /* none for NULL */
KgpValue kgp_text_array(const KgpValue *elements, int count);

#endif
