/* The review loop's one step, which cal_next and cal_simulate share. */
#ifndef KGP_SERVE_H
#define KGP_SERVE_H

#include "pg/review/keywords.h"
#include "pg/review/log.h"

/*
 * Refits, discovers keywords when they are due, and adds the best unread items to the log. With answers, the keys of
 * the relevant items, they are judged as well. Returns how many there were.
 */
size_t kgp_serve(KgpLog *log, KgpKeywords *keywords, size_t count, const KgpDictionary *answers);

#endif
