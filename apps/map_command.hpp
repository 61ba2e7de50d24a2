#pragma once

#include "analysis/maps/map_score.hpp"
#include "analysis/maps/map_settings.hpp"
#include "command_set.hpp"
#include "geometry/surface.hpp"

namespace pliant {

// What `flatten` and `sphere` share.
struct MapCommand {
  std::string input, output, texture, plot;
  std::string energy = "symmetric_dirichlet";
  bool has_barrier = false;
  double alpha = 1;
  MapSettings settings;

  void declare(CLI::App& command);

  // Collective. Completes the settings, checks the outputs, and reads the surface on the root.
  Surface begin(Context& context);
  // Collective. Draws the plot, if one was asked for.
  void race(Context& context, const std::function<MapRun(const MapSettings&)>& find_map) const;
  // A map that did not converge makes the command fail.
  Json report(Context& context, const MapScore& score, const MapRun& run, double seconds) const;
};

}  // namespace pliant
