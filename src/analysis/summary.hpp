#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/error.hpp"
#include "scene/contact/obstacle_model.hpp"
#include "scene/supports.hpp"

namespace pliant {

using Json = nlohmann::ordered_json;

// The figures of one state.
struct Reading {
  double time = 0;
  double strain_energy = 0, kinetic_energy = 0;
  double max_displacement = 0;
  double min_det_f = 1;
  std::optional<double> min_gap;
  std::vector<std::pair<std::string, Vec3>> probes;
  std::vector<Reaction> reactions;
  std::vector<ObstacleModel::Load> obstacles;
};

struct LinearModeFigures {
  std::string body;
  double eigenvalue, residual;
  Vec3 effective_mass;
};

// What summary.json says.
struct Summary {
  std::optional<Error> failure;  // or the request to stop
  int ranks = 1;
  int dimension = 3;
  std::int64_t unknowns = 0, steps = 0, frames = 0, newton_iterations = 0, linear_iterations = 0;
  double volume = 0, mass = 0;
  Reading last;  // but its min_det_f and min_gap are the smallest of the whole run
  bool buckled = false;
  bool inverted = false;
  std::vector<double> eigenvalues;
  std::vector<LinearModeFigures> linear_modes;              // in the order of the eigenvalues
  std::optional<std::pair<double, double>> animated_det_f;  // the least and the largest
  std::vector<std::string> warnings;
  double total_seconds = 0;
  Timings seconds;
  double largest_rank_bytes = 0, all_ranks_bytes = 0;
};

std::string describe_size(const Summary& summary);  // 120 unknowns on 2 ranks

Json to_json(const Summary& summary);
// Takes over the counts, the last figures and the seconds of an earlier job. Returns its total.
double continue_summary(const Json& earlier, Summary& summary);
Json to_json(const Vec3& vector, int dimension = 3);
std::string json_text(const Json& json);

}  // namespace pliant
