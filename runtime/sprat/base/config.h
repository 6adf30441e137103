// Build switches. None of them changes the layout of a type or of the arena, so an application and
// the library may be built with different values.
#ifndef SPRAT_BASE_CONFIG_H_
#define SPRAT_BASE_CONFIG_H_

// 0 leaves out error text, kernel names and parameter names. Errors keep their code and place.
#ifndef SPRAT_WITH_TEXT
#define SPRAT_WITH_TEXT 1
#endif

#if SPRAT_WITH_TEXT
#define SPRAT_TEXT(text) text
#else
#define SPRAT_TEXT(text) static_cast<const char*>(nullptr)
#endif

// Marks code that runs at load only, so that it is optimized for size even at -O2.
#define SPRAT_COLD __attribute__((cold))
#define SPRAT_INLINE inline __attribute__((always_inline))
#define SPRAT_NOINLINE __attribute__((noinline))

#endif  // SPRAT_BASE_CONFIG_H_
