#include "core/embed/graph_training.h"

#include <math.h>

#include "core/embed/bilinear.h"
#include "core/embed/transe.h"

/* Small graphs need more passes to take as many steps. */
uint32_t kgp_default_epochs(const KgpGraphSettings *settings, size_t triples)
{
    double epochs = fmin(fmax(5e6 / (double)triples, 8), 60);
    return (uint32_t)(settings->loss == KGP_MARGIN && kgp_is_distance(settings->metric) ? 10 * epochs : epochs);
}

KgpPass kgp_graph_pass(KgpPool *pool, const KgpCourse *course, KgpSpace *space)
{
    const KgpSettings *settings = course->settings;
    if (kgp_is_distance(space->metric))
        return kgp_transe_pass(pool, settings, space, &course->inputs->triples);
    return kgp_bilinear_pass(pool, course, kgp_contrasts(pool, settings, space));
}

void kgp_graph_train(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *unused)
{
    *space = kgp_start_space(pool, course);
    KgpPool *work = kgp_pool_create(pool);
    kgp_follow_course(pool, course, &(KgpRoutine){space, {kgp_graph_pass(work, course, space)}});
    kgp_pool_destroy(work);
}
