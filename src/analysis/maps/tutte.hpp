#pragma once

#include "geometry/maps/sheet.hpp"

namespace pliant {

// A one-to-one map of a connected sheet of genus 0, with its first loop on a circle of its area.
// Empty if round-off leaves no such map. Not collective.
std::vector<Vec2> tutte_map(const Sheet& sheet, std::span<const std::vector<Index>> loops);

// The vertices of a loop, spread around the unit circle by arc length.
std::vector<Vec2> on_unit_circle(const Sheet& sheet, std::span<const Index> loop);

}  // namespace pliant
