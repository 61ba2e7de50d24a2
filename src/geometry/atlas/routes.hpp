#pragma once

#include "geometry/atlas/chart.hpp"

namespace pliant::atlas {

// The cheapest seam from a set of sources to each vertex of a chart. The way round a hole is free.
class Routes {
 public:
  Routes(const Chart& chart, std::span<const Index> sources);

  double price(Index vertex) const { return prices_[vertex]; }  // infinite if there is no route
  Index source(Index vertex) const { return sources_[vertex]; }

  // Whether the side is one that may be cut and that no route takes. Its detour is the seam
  // through it, from a source to a source. Of two twins only one has it.
  bool has_detour(Index side) const;
  double detour_price(Index side) const;
  void add_detour(Index side, Cut& cut) const;

  void add_route(Index vertex, Cut& cut) const;
  // The same, after which the route's vertices are sources too.
  void open_route(Index vertex, Cut& cut);

 private:
  void spread_from(std::span<const Index> sources);

  const Chart& chart_;
  std::vector<Index> first_sides_, further_sides_;  // chains of the sides that leave each vertex
  std::vector<double> prices_;
  std::vector<Index> arrivals_, sources_;  // a route's last side or −1, and where it began
};

}  // namespace pliant::atlas
