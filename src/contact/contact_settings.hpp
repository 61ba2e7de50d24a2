#pragma once

namespace pliant {

struct ContactSettings {
  double distance;  // d̂, where the barrier starts
  // Edges take over at this share of it. Flat faces then rest on their vertices alone, and do not
  // feel the edges that cross them.
  double edge_reach = 0.5;
  bool between_bodies = true;
  bool within_bodies = true;  // those that ask for it
  double friction = 0;
  double creep = 0;  // the speed below which friction sticks
};

}  // namespace pliant
