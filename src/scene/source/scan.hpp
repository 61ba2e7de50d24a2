#pragma once

#include "base/progress.hpp"
#include "case/case.hpp"
#include "geometry/voxels.hpp"
#include "parallel/comm.hpp"
#include "scene/source/footing.hpp"
#include "scene/source/original.hpp"

namespace pliant {

// Collective. The selected splats or points of the body's file, placed.
Original read_scan(const Comm& comm, const Case& whole, const BodySpec& body, Footing& footing,
                   Progress& progress);

// The faces whose corners are all selected, and their vertices.
Surface selected_part(const Surface& surface, const Case& whole, const BodySpec& body);

// Collective. Refuses splats that show no body.
Solid solid_of_scan(const Comm& comm, const Splats& splats, const BodySpec& body,
                    Progress& progress);

}  // namespace pliant
