#pragma once

#include <optional>
#include <span>

#include "base/types.hpp"
#include "material/law.hpp"

namespace pliant {

struct StretchRange {
  double low = 1, high = 1;

  void include(double stretch) {
    low = std::min(low, stretch);
    high = std::max(high, stretch);
  }
};

// What an experiment would measure on some law.
struct LoadResponse {
  Vector loads;          // a force or a stress for each of its rows
  Matrix changes;        // of those, in a column for each nearby law
  StretchRange visited;  // by the principal stretches that carry the load
};

// An experiment as one rank simulates it.
class Experiment {
 public:
  Experiment() = default;
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;
  virtual ~Experiment() = default;

  // None if it finds no stable equilibrium.
  virtual std::optional<LoadResponse> respond(const Law& law, std::span<const Law> nearby) = 0;
};

}  // namespace pliant
