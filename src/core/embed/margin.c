#include "core/embed/margin.h"

#include "core/base/parallel.h"
#include "core/embed/transe_steps.h"

#define BLOCK 4096
#define PIECE 32768           /* triples that a thread trains on before it shares its hot rows */
#define SURVEYED 262144       /* triples that say which rows are hot */
#define LEAST_HUB_SHARE 0.01F /* of the triples. The strata keep lesser entities apart at no cost */
#define STEPS_PER_DEAL 10     /* for each triple; dealing costs about a fifth of one */
#define BLIND_STEPS 128

typedef struct Trainer {
    const KgpGraphSettings *settings;
    KgpTriples triples;
    KgpRowView *entities, *relations; /* by worker */
    KgpStrata strata;
} Trainer;

static void train_piece(const Trainer *trainer, const KgpMatch *match, const KgpTriple *triples, size_t count,
                        KgpBlock *block)
{
    const KgpMarginScene scene = {trainer->settings, trainer->entities[block->worker],
                                  trainer->relations[block->worker], match};
    for (uint32_t i = 0; i < trainer->settings->negatives; i++) {
        kgp_view_begin(&scene.entities);
        kgp_view_begin(&scene.relations);
        block->loss += kgp_transe_steps->train_margin(&scene, triples, count, block) / trainer->settings->negatives;
        kgp_view_end(&scene.entities, count);
        kgp_view_end(&scene.relations, count);
        kgp_poll();
    }
    block->examples += count;
}

static void train_block(void *argument, KgpBlock *block)
{
    const Trainer *trainer = argument;
    const size_t first = block->index * BLOCK;
    train_piece(trainer, NULL, trainer->triples.items + first, KGP_MIN(BLOCK, trainer->triples.count - first), block);
}

static void train_match(void *argument, KgpBlock *block)
{
    const Trainer *trainer = argument;
    const KgpMatch match = kgp_match(&trainer->strata, block->index);
    for (uint32_t slice = 0; slice < trainer->strata.pairs; slice++) {
        const KgpTriples own = kgp_match_triples(&trainer->strata, block->index, slice);
        for (size_t first = 0; first < own.count; first += PIECE)
            train_piece(trainer, &match, own.items + first, KGP_MIN(PIECE, own.count - first), block);
    }
}

static void deal(void *argument, uint32_t epoch, KgpRandom *random)
{
    Trainer *trainer = argument;
    if ((epoch - 1) % kgp_blocks(STEPS_PER_DEAL, trainer->settings->negatives) == 0)
        kgp_deal_strata(&trainer->strata, random);
}

static void make_views(KgpPool *pool, Trainer *trainer, const KgpSpace *space, uint32_t threads)
{
    const size_t surveyed = threads > 1 ? KGP_MIN(trainer->triples.count, SURVEYED) : 0;
    const size_t piece = KGP_MIN(trainer->triples.count / threads / threads / (2 * threads - 1), PIECE);
    float *entities = KGP_NEW(pool, float, space->entities.rows),
          *relations = KGP_NEW(pool, float, space->relations.rows);
    for (size_t i = 0; i < surveyed; i++) {
        const KgpTriple triple = trainer->triples.items[i];
        entities[triple.head] += 1 / (float)surveyed;
        entities[triple.tail] += 1 / (float)surveyed;
        relations[triple.relation] += 1 / (float)surveyed;
    }
    trainer->entities =
        kgp_row_views(pool, &space->entities, (KgpHeat){entities, LEAST_HUB_SHARE, BLIND_STEPS}, (int)threads);
    trainer->relations =
        kgp_row_views(pool, &space->relations, (KgpHeat){relations, 4 / (float)piece, BLIND_STEPS}, (int)threads);
    kgp_free(entities);
    kgp_free(relations);
}

KgpPass kgp_margin_pass(KgpPool *pool, const KgpSettings *settings, KgpSpace *space, KgpTriples shuffled)
{
    Trainer *trainer = KGP_NEW(pool, Trainer, 1);
    *trainer = (Trainer){&settings->graph, shuffled};
    const uint32_t pairs = kgp_strata_pairs(shuffled.count, space->entities.rows, settings->threads);
    make_views(pool, trainer, space, pairs);
    if (pairs == 1)
        return (KgpPass){"graph", settings, kgp_blocks(shuffled.count, BLOCK), train_block, trainer, .width = 1};
    trainer->strata = kgp_strata(pool, &trainer->triples, trainer->entities, pairs);
    return (KgpPass){"graph", settings, (size_t)pairs * kgp_strata_rounds(&trainer->strata), train_match, trainer,
                     deal,    pairs};
}
