// Host time() and clock() declared without including <time.h>.
//
// RUN: %object 2>&1 | count 0

long stamp() { return time(0) + clock(); }
