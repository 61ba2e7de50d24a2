#pragma once

#include "geometry/atlas/chart.hpp"

// The kinds of seam that a chart can be given.
namespace pliant::atlas {

// Opens a closed chart, between two vertices that are far apart.
Cut opening_cut(const Chart& chart);

// The cheapest loops from the rim that leave no handle.
Cut handle_cuts(const Chart& chart);

// A dart is a seam from the rim to a tip inside.
struct DartTip {
  Index vertex;
  double gain;
  bool is_needed = false;  // whatever its price
};

// Darts to the tips that gain `rate` for their price, and to those that reach `share` of the best
// tip's rate. A tip waits if another's dart passes near it.
Cut darts(const Chart& chart, std::span<const DartTip> tips, double rate, double share);

// Cuts a flat chart in two, preferring a cheap seam and halves of like size. Empty if none has ends
// within `widest` of each other.
Cut halving_chord(const Chart& chart, double widest = INFINITY);

// Two edges of the rim, each by the vertex at which it starts.
using RimPair = std::array<Index, 2>;

// Cuts a flat chart into few parts, so that the edges of a pair come into different ones. Of many
// pairs it sees to an even sample.
Cut parting_chords(const Chart& chart, std::span<const RimPair> pairs);

}  // namespace pliant::atlas
