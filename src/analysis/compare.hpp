#pragma once

#include "analysis/summary.hpp"
#include "io/result/result_reader.hpp"

namespace pliant {

// With D the diagonal of the reference's rest box, over its nodes and the shared frames after 0.
struct Comparison {
  double nmse = 0;          // the mean of |u − u_ref|² / D²
  double max_error = 0;     // the largest |u − u_ref| / D
  double fit_residual = 0;  // nmse of the best fit of u_ref in the result's basis
  double still_nmse = 0;    // nmse of not moving at all
  size_t frames = 0;
  size_t points = 0;
};

// Evaluates the result at the reference's rest nodes, body by body. If `difference` is given, that
// file gets the reference's frames with the point data `error`. For one rank.
Comparison compare(const ResultReader& result, const ResultReader& reference,
                   const std::optional<std::filesystem::path>& difference);

// The four scores, by the names that reports and tables give them.
Json scores_of(const Comparison& comparison);

}  // namespace pliant
