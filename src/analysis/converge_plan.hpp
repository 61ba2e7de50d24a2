#pragma once

#include "base/progress.hpp"
#include "case/case.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// Collective. How many levels a study of this case gets. It refuses one that refinement tells
// nothing about, and warns of the errors that the study will not count.
int plan_levels(const Comm& comm, const Case& spec, std::optional<int> asked, Progress& progress);

}  // namespace pliant
