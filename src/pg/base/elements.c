#include "pg/base/server.h"

#include "utils/array.h"
#include "utils/lsyscache.h"

#include "pg/base/elements.h"

KgpValues kgp_array_elements(KgpValue array)
{
    if (array.is_null)
        return KGP_NO_VALUES;
    ArrayType *whole = DatumGetArrayTypeP(array.datum);
    int16 length;
    bool by_value, *nulls;
    char alignment;
    Datum *datums;
    int count;
    get_typlenbyvalalign(ARR_ELEMTYPE(whole), &length, &by_value, &alignment);
    deconstruct_array(whole, ARR_ELEMTYPE(whole), length, by_value, alignment, &datums, &nulls, &count);
    KgpValue *elements = palloc(count * sizeof *elements);
    for (int i = 0; i < count; i++)
        elements[i] = (KgpValue){ARR_ELEMTYPE(whole), datums[i], nulls[i]};
    return (KgpValues){elements, count};
}

KgpValue kgp_text_array(const KgpValue *elements, int count)
{
    ArrayBuildState *array = initArrayResult(TEXTOID, CurrentMemoryContext, false);
    for (int i = 0; i < count; i++)
        accumArrayResult(array, elements[i].datum, elements[i].is_null, TEXTOID, CurrentMemoryContext);
    return kgp_value(TEXTARRAYOID, makeArrayResult(array, CurrentMemoryContext));
}
