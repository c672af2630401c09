/* Stands in for the C library, for compiling with no Windows SDK. */
#define HUGE_VAL ((double)(1e300 * 1e300))
