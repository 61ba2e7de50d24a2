#include "scene/splat_solid.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "geometry/solid/solidify.hpp"

namespace pliant {
namespace {

constexpr double kMostSplatsUsed = 4e5;  // more would show nothing new in the finest voxels
constexpr double kDoubtfulStrayShare = 0.08;
constexpr double kDoubtfulGuessedShare = 0.25;

// On the root, a choice that depends only on each splat's number among all.
std::vector<Splat> gather_thinned(const Comm& comm, const Splats& splats, double multiplicity) {
  std::uint64_t number = comm.count_before(splats.size());
  std::vector<Splat> chosen;
  chosen.reserve(static_cast<size_t>(1.01 * splats.size() / multiplicity));
  for (const Splat& splat : splats.items) {
    if (uniform_from(number++) * multiplicity < 1) chosen.push_back(splat);
  }
  if (!comm.is_root()) {
    comm.send(chosen, 0);
    return {};
  }
  for (int rank = 1; rank < comm.size(); ++rank) {
    std::vector<Splat> more;
    comm.receive(more, rank);
    chosen.insert(chosen.end(), more.begin(), more.end());
  }
  return chosen;
}

std::vector<std::string> doubts_about(const solids::Solidified& found) {
  std::vector<std::string> warnings;
  if (found.stray_share > kDoubtfulStrayShare) {
    warnings.push_back(
        fmt::format("{:.0f}% of the splats' opacity lies outside the solid, too sparse or too far "
                    "apart to be part of it; crop the scan to the object with `select`",
                    100 * found.stray_share));
  }
  if (found.guessed_share > kDoubtfulGuessedShare) {
    warnings.push_back(
        fmt::format("{:.0f}% of the solid's surface closes openings that have no splats; if the "
                    "object is a shell, set `hollow = true`",
                    100 * found.guessed_share));
  }
  return warnings;
}

}  // namespace

SplatSolid solid_of_splats(const Comm& comm, const Splats& splats, bool is_hollow) {
  const double multiplicity = std::max(1.0, comm.sum(splats.size()) / kMostSplatsUsed);
  std::vector<Splat> chosen = gather_thinned(comm, splats, multiplicity);
  solids::Solidified found;
  comm.on_root([&] { found = solids::solidify(std::move(chosen), multiplicity, is_hollow); });
  comm.broadcast_value(found.solid.grid);
  comm.broadcast(found.solid.voxels);
  comm.broadcast(found.solid.centroids);
  comm.broadcast(found.solid.volumes);
  comm.broadcast_value(found.stray_share);
  comm.broadcast_value(found.guessed_share);
  std::vector<std::string> warnings = doubts_about(found);
  return {std::move(found.solid), std::move(warnings)};
}

}  // namespace pliant
