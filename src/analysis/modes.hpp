#pragma once

#include "analysis/recorder.hpp"
#include "analysis/summary.hpp"

namespace pliant {

// Collective. Each body's linear modes, as the point data mode_1, mode_2..., with their animation;
// or its skinning eigenmodes, as weight_1, weight_2...
void run_modes(const Scene& scene, Recorder& recorder, Progress& progress, Summary& summary);

}  // namespace pliant
