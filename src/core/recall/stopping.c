/*
 * The test of Callaghan and Müller-Hansen (2020). With r relevant items found, recall is below the target only if at
 * least m = ⌊r / target⌋ + 1 - r were missed. A window is the last n served items, k of them relevant. If the ranker is
 * no worse than chance, so few are at most as likely as in n blind draws from the pile as it then was, with m + k
 * relevant items in it. The p-value is the least over all windows.
 *
 * Example: of 100 items, 10 relevant are served and then 45 irrelevant. m is 1, and 45 draws from 90 miss it half the
 * time.
 *
 * Reading that p-value after every judgement multiplies its error. With a ranker no better than chance, the worst case,
 * simulation puts the factor near 1.6 + 0.35 m, for targets from 0.3 to 1 and up to 5,000 relevant items. The threshold
 * divides 5% by 2 + m / 2.
 *
 * Whatever was not a fair draw is counted against stopping:
 *   - a skipped item is a relevant draw that was missed;
 *   - an imported item is no draw, and lies in the pile as an irrelevant one for the windows that began before it;
 *   - windows end before the first served item without an answer, since hard items are answered last;
 *   - windows begin after the last addition of documents.
 */
#include "core/recall/stopping.h"

#include <math.h>

#define WRONG_STOPS 0.05
#define KNEE_MIN_JUDGED 1000

static double log_choose(double n, double k)
{
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
}

/* For at_most below the mean, where the terms fall quickly. */
static double lower_tail(double population, double marked, double draws, double at_most)
{
    double others = population - marked;
    if (at_most < 0 || draws - at_most > others)
        return 0;
    double term =
        exp(log_choose(marked, at_most) + log_choose(others, draws - at_most) - log_choose(population, draws));
    double sum = 0;
    for (int64_t count = (int64_t)at_most; count >= 0 && term > sum * 1e-13; count--) {
        double k = (double)count;
        sum += term;
        term *= k * (others - draws + k) / ((marked - k + 1) * (draws - k + 1));
    }
    return sum;
}

double kgp_hypergeometric_tail(double population, double marked, double draws, double at_most)
{
    if (at_most * population < marked * draws)
        return lower_tail(population, marked, draws, at_most);
    return 1 - lower_tail(population, population - marked, draws, draws - at_most - 1);
}

static double least_over_windows(const KgpLedger *ledger, size_t end, double unread, double missed)
{
    double least = 1, pile = unread, draws = 0, relevant = 0;
    bool extended = false; /* since the last window tried; only the longest for each k can be the least */
    for (size_t place = ledger->order.count; place-- > ledger->restart;) {
        const KgpStanding *standing = kgp_ledger_at(ledger, place);
        if (!standing || standing->verdict == KGP_OPEN)
            continue;
        bool drawn = standing->served && place < end, irrelevant = drawn && standing->verdict == KGP_IRRELEVANT;
        if (extended && !irrelevant) {
            least = fmin(least, kgp_hypergeometric_tail(pile, missed + relevant, draws, relevant));
            kgp_poll();
        }
        extended = irrelevant;
        pile++;
        draws += drawn;
        relevant += drawn && !irrelevant;
    }
    return extended ? fmin(least, kgp_hypergeometric_tail(pile, missed + relevant, draws, relevant)) : least;
}

KgpStopping kgp_stopping_test(const KgpLedger *ledger, uint32_t items, double target)
{
    uint32_t found = ledger->counts[KGP_RELEVANT], skipped = ledger->counts[KGP_SKIPPED];
    uint32_t answered = kgp_ledger_judged(ledger) + skipped;
    double missed = floor(found / target + 1e-9) + 1 - found; /* the nudge keeps 19 / 0.95 at 20 */
    KgpStopping result = {.threshold = WRONG_STOPS / (2 + fmin(missed, items) / 2),
                          .unread = items - KGP_MIN(answered, items),
                          .skips_forbid = skipped >= missed};
    size_t end = ledger->order.count;
    bool answered_later = false;
    for (size_t place = end; place-- > 0;) {
        const KgpStanding *standing = kgp_ledger_at(ledger, place);
        if (standing && standing->verdict == KGP_OPEN) {
            result.waiting++;
            result.held_up = answered_later;
            end = place;
        } else if (standing && standing->served) {
            answered_later = true;
        }
    }
    if (result.skips_forbid)
        result.p_value = 1;
    else if (missed - skipped <= result.unread)
        result.p_value = least_over_windows(ledger, end, result.unread, missed - skipped);
    return result;
}

static bool on_curve(const KgpStanding *standing)
{
    return standing && standing->served && (standing->verdict == KGP_RELEVANT || standing->verdict == KGP_IRRELEVANT);
}

/* Cormack and Grossman (2016), on the gain curve of the served items. */
bool kgp_knee_reached(const KgpLedger *ledger)
{
    double judged = 0, found = 0;
    for (size_t place = 0; place < ledger->order.count; place++) {
        const KgpStanding *standing = kgp_ledger_at(ledger, place);
        judged += on_curve(standing);
        found += on_curve(standing) && standing->verdict == KGP_RELEVANT;
    }
    double x = 0, y = 0, knee_x = 0, knee_y = 0, farthest = 0;
    for (size_t place = 0; place < ledger->order.count; place++) {
        const KgpStanding *standing = kgp_ledger_at(ledger, place);
        if (!on_curve(standing))
            continue;
        x++;
        y += standing->verdict == KGP_RELEVANT;
        if (y * judged - x * found > farthest) {
            farthest = y * judged - x * found;
            knee_x = x;
            knee_y = y;
        }
    }
    return judged >= KNEE_MIN_JUDGED && farthest > 0 &&
           (knee_y / knee_x) / ((found - knee_y + 1) / (judged - knee_x)) >= 156 - fmin(found, 150);
}
