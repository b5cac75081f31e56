#include "shelf.h"

#include "check.h"

Shelf empty_shelf(KgpPool *pool)
{
    return (Shelf){kgp_dictionary(pool), {pool}};
}

static void save(void *store, const char *name, KgpText bytes)
{
    Shelf *shelf = store;
    CHECK(kgp_dictionary_add(&shelf->names, kgp_text(name)) == kgp_strings_add(&shelf->arrays, bytes));
}

static KgpBytes load(void *store, const char *name, KgpPool *pool)
{
    const Shelf *shelf = store;
    uint32_t id = kgp_dictionary_find(&shelf->names, kgp_text(name));
    KgpText bytes = id == KGP_NONE ? kgp_text("") : kgp_strings_at(&shelf->arrays, id);
    return (KgpBytes){kgp_duplicate(pool, bytes.bytes, bytes.length, 1), bytes.length, bytes.length};
}

KgpArchive saving_to(Shelf *shelf)
{
    return (KgpArchive){.save = save, .store = shelf};
}

KgpArchive loading_from(Shelf *shelf, KgpPool *pool)
{
    return (KgpArchive){.pool = pool, .load = load, .store = shelf};
}

typedef struct Attempt {
    void (*reload)(void *context, KgpPool *pool);
    void *context;
    KgpPool *pool;
} Attempt;

static void try_reloading(void *argument)
{
    const Attempt *attempt = argument;
    attempt->reload(attempt->context, attempt->pool);
}

int count_refusals(Shelf *shelf, KgpRandom *random, uint32_t rounds, void (*reload)(void *context, KgpPool *pool),
                   void *context)
{
    int refused = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        KgpText array = kgp_strings_at(&shelf->arrays, round % kgp_strings_count(&shelf->arrays));
        if (array.length == 0)
            continue;
        char *byte = (char *)array.bytes + kgp_random_below(random, (uint32_t)array.length), before = *byte;
        *byte = (char)(round % 3 ? before ^ (1 << kgp_random_below(random, 8)) : (int)kgp_random_below(random, 256));
        Attempt attempt = {reload, context, kgp_pool_create(shelf->arrays.pool)};
        int outcome = outcome_of(try_reloading, &attempt);
        CHECK(outcome == NO_FAILURE || outcome == KGP_DAMAGED);
        refused += outcome == KGP_DAMAGED;
        kgp_pool_destroy(attempt.pool);
        *byte = before;
    }
    return refused;
}
