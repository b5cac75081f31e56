/* The inner loops of sieve.c, for each instruction set. */
#ifndef KGP_SIEVE_STEPS_H
#define KGP_SIEVE_STEPS_H

#include "core/embed/space.h"
#include "core/numeric/dispatch.h"

#define KGP_PANEL 64 /* entities, one for each bit of a word */
#define KGP_PANELS (KGP_TILE / KGP_PANEL)
#define KGP_BYTE_ZERO 128 /* at most: an entity's bytes are unsigned, and this stands for 0 */

/* For one query and one tile. */
typedef struct KgpSifted {
    uint64_t below[KGP_PANELS], close[KGP_PANELS];
} KgpSifted;

/* A vector is about scale times its bytes, and error is the length of what that misses. */
typedef struct KgpRounded {
    float scale, error, length;
} KgpRounded;

/* An entity's score for a query is their inner product plus its bias. A higher score is a lower loss. */
typedef struct KgpPanel {
    float scales[KGP_PANEL], errors[KGP_PANEL], lengths[KGP_PANEL], biases[KGP_PANEL];
} KgpPanel;

struct KgpCoarse {
    uint32_t quads; /* of dimensions */
    int zero;
    KgpPanel *panels;
    uint32_t *bytes; /* by panel, quad and entity: four dimensions */
};

typedef struct KgpCoarseQuery {
    const int8_t *bytes;
    KgpRounded rounded;
    int32_t surplus; /* what the entities' zero adds to each inner product */
} KgpCoarseQuery;

typedef struct KgpSieveSteps {
    /* Rounds a padded vector to whole numbers from -most to most. */
    KgpRounded (*round)(const float *vector, size_t stride, int most, int8_t *bytes);
    /* Sets the first words of a result from a row of losses. */
    void (*mark)(const float *losses, uint32_t panels, KgpInterval bar, KgpSifted *result);
    /* The same from bytes, with the bars as scores. NULL where that is no faster. */
    void (*sift)(const KgpCoarse *coarse, uint32_t first_panel, uint32_t panels, const KgpCoarseQuery *queries,
                 const KgpInterval *scores, uint32_t count, KgpSifted *results);
} KgpSieveSteps;

KGP_DECLARE_VARIANTS(KgpSieveSteps, kgp_sieve_steps);
#define kgp_sieve_steps KGP_DISPATCH(kgp_sieve_steps)

#endif
