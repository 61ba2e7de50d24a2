#pragma once

#include "analysis/materials/law_files.hpp"
#include "analysis/summary.hpp"

namespace pliant {

// A law's moduli, the volume term that gives it those, and where it is stable and elliptic.
Json law_report(const TriedLaw& tried);

}  // namespace pliant
