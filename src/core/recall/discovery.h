/* Feedback: the words that did most to make the relevant items score well become keywords. */
#ifndef KGP_DISCOVERY_H
#define KGP_DISCOVERY_H

#include "core/recall/round.h"

/* True each time the number of relevant items has grown by about a third. */
bool kgp_discovery_due(const KgpLedger *ledger);

/* Sorted tokens of the items' vocabulary, one for each stem. known holds the kgp_phrase_symbol of those to leave out.
 */
KgpTopK kgp_discover_keywords(const KgpRound *round, const KgpNumbering *known, size_t count);

#endif
