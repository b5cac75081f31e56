/* Stemming and stop words from the server's own Snowball dictionaries. */
#ifndef KGP_STEMMER_H
#define KGP_STEMMER_H

#include "core/text/lexicon.h"

#define KGP_DEFAULT_LANGUAGE "english"

/* For a language such as "german", or "simple" for none. It lives in the current memory context. */
KgpStemmer kgp_stemmer(const char *language);

#endif
