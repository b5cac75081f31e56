#include "core/recall/census.h"

#define FIRST_SLOTS 1024

KgpCensus kgp_census(KgpPool *pool)
{
    return (KgpCensus){pool, KGP_NEW(pool, KgpSighting, FIRST_SLOTS), FIRST_SLOTS - 1};
}

static void expand(KgpCensus *census)
{
    const KgpCensus old = *census;
    census->slots = KGP_NEW(census->pool, KgpSighting, 2 * (old.mask + 1));
    census->mask = 2 * old.mask + 1;
    for (size_t i = 0; i <= old.mask; i++) {
        if (old.slots[i].rows)
            *kgp_census_slot(census, kgp_sighting_key(&old.slots[i])) = old.slots[i];
        kgp_poll_at(i);
    }
    kgp_free(old.slots);
}

KgpSighting *kgp_census_insert(KgpCensus *census, uint64_t key)
{
    if (census->count > census->mask / 5 * 3)
        expand(census);
    KgpSighting *slot = kgp_census_slot(census, key);
    *slot = (KgpSighting){.high_key = key >> KGP_CENSUS_SHIFT, .number = census->count++};
    return slot;
}

KgpSighting *kgp_census_close(KgpCensus *census)
{
    KgpSighting *sightings = KGP_NEW(census->pool, KgpSighting, census->count);
    for (size_t i = 0; i <= census->mask; i++) {
        if (census->slots[i].rows)
            sightings[census->slots[i].number] = census->slots[i];
        kgp_poll_at(i);
    }
    kgp_free(census->slots);
    census->slots = NULL;
    return sightings;
}
