#pragma once

#include "analysis/fit/experiment.hpp"

namespace pliant {

// Two standard deviations of a figure that changes so much from a law to its nearby ones.
double margin_of(const Vector& changes, const Matrix& covariance);

// The uniaxial test of a fitted law, with the margins of its stress.
struct UniaxialBand {
  Vector stretches, stresses, margins;
};

// It goes somewhat past the visited stretches.
UniaxialBand uniaxial_band(const Law& law, std::span<const Law> nearby, const Matrix& covariance,
                           StretchRange visited);

// The longest range of visited stretches in which the stress is known to 5%, if there is one.
std::optional<StretchRange> constrained_range(const UniaxialBand& band, StretchRange visited);

}  // namespace pliant
