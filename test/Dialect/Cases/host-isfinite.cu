// Unqualified isfinite and isnan in host code, as if <math.h> had been included.
//
// RUN: %object 2>&1 | count 0

bool usable(float x) { return isfinite(x) && !isnan(x); }
