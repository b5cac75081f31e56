/*
 * Shows long work to other connections, through the application name that the view kgpredict.progress reads. Everyone
 * can see that name, so it carries no name of the user's.
 */
#ifndef KGP_PROGRESS_H
#define KGP_PROGRESS_H

/* task and each phase are single words. With notices, the client is told too. The end of the call ends it. */
void kgp_progress_begin(const char *task, bool notices);
void kgp_progress_report(const char *phase, double fraction); /* the fraction is of the whole task */
void kgp_progress_end(void);

#endif
