#pragma once

#include "analysis/maps/map_score.hpp"
#include "analysis/maps/map_settings.hpp"
#include "geometry/maps/stitch.hpp"
#include "parallel/comm.hpp"

namespace pliant {

struct AtlasSettings {
  double bound = 0.03;    // on each chart's distortion, its root mean square strain
  int resolution = 1024;  // texels along a side of the texture
  int margin = 2;         // texels between two charts
};

// A file's surface in flat charts. All but `run` is on the root alone.
struct Atlas {
  Faces faces;     // the file's, with texture points in the unit square
  MapScore score;  // at the surface's own scale
  MapRun run;      // with the iterations of the slowest chart
  Index charts = 0;
  double distortion = 0;    // of the worst chart
  double seam_length = 0;   // on the surface, without its own boundary
  double texture_used = 0;  // the share of the square that the charts cover
  double scale = 0;         // from the surface's lengths to the texture's
};

// Collective; only the root's surface is read. No triangle flips and none overlaps another. The
// answer is the same on any number of ranks.
Atlas make_atlas(const Comm& comm, const Surface& surface, const std::string& place,
                 const MapSettings& map_settings, const AtlasSettings& settings, Seams seams);

}  // namespace pliant
