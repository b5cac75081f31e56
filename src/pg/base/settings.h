/* The settings that cap threads and memory. */
#ifndef KGP_SETTINGS_H
#define KGP_SETTINGS_H

extern int kgp_max_threads;
extern int kgp_max_memory_kb;
extern int kgp_cache_size_kb;

#endif
