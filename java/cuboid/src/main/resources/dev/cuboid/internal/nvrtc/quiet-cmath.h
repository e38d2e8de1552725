// Takes the place of <cuda/std/cmath>, which defines INFINITY and NAN without asking whether they
// exist. Either definition will do, so the warning of a redefined macro is turned off.
#pragma once
#pragma nv_diagnostic push
#pragma nv_diag_suppress 47
// The dot makes this a name that leads to the real file, and not back here.
#include <cuda/std/./cmath>
#pragma nv_diagnostic pop
