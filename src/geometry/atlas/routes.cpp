#include "geometry/atlas/routes.hpp"

#include <cmath>
#include <queue>

namespace pliant::atlas {

Routes::Routes(const Chart& chart, std::span<const Index> sources)
    : chart_(chart),
      first_sides_(chart.sheet.vertices.size(), -1),
      further_sides_(chart.twins.size()),
      prices_(first_sides_.size(), INFINITY),
      arrivals_(first_sides_),
      sources_(first_sides_) {
  for (Index side = 0; side < std::ssize(chart.twins); ++side)
    further_sides_[side] = std::exchange(first_sides_[tail_of(chart.sheet, side)], side);
  spread_from(sources);
}

// Dijkstra's method. At equal prices the open sides go first, so that one route takes a whole hole.
void Routes::spread_from(std::span<const Index> sources) {
  using Offer = std::tuple<double, bool, Index>;  // price, whether the side is inside, side
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  const Sheet& sheet = chart_.sheet;
  const auto offer_from = [&](Index vertex) {
    for (Index side = first_sides_[vertex]; side >= 0; side = further_sides_[side]) {
      const double total = prices_[vertex] + chart_.prices[side];
      if (total < prices_[head_of(sheet, side)])
        offers.emplace(total, chart_.twins[side] >= 0, side);
    }
  };
  for (const Index vertex : sources) {
    prices_[vertex] = 0;
    arrivals_[vertex] = -1;
    sources_[vertex] = vertex;
  }
  for (const Index vertex : sources) offer_from(vertex);
  while (!offers.empty()) {
    const auto [total, is_inside, side] = offers.top();
    offers.pop();
    const Index vertex = head_of(sheet, side);
    if (total >= prices_[vertex]) continue;
    prices_[vertex] = total;
    arrivals_[vertex] = side;
    sources_[vertex] = sources_[tail_of(sheet, side)];
    offer_from(vertex);
  }
}

bool Routes::has_detour(Index side) const {
  const Index twin = chart_.twins[side];
  return twin > side && std::isfinite(detour_price(side)) &&
         arrivals_[head_of(chart_.sheet, side)] != side &&
         arrivals_[tail_of(chart_.sheet, side)] != twin;
}

double Routes::detour_price(Index side) const {
  return prices_[tail_of(chart_.sheet, side)] + chart_.prices[side] +
         prices_[head_of(chart_.sheet, side)];
}

void Routes::add_detour(Index side, Cut& cut) const {
  cut.push_back(side);
  add_route(tail_of(chart_.sheet, side), cut);
  add_route(head_of(chart_.sheet, side), cut);
}

void Routes::add_route(Index vertex, Cut& cut) const {
  for (; arrivals_[vertex] >= 0; vertex = tail_of(chart_.sheet, cut.back()))
    cut.push_back(arrivals_[vertex]);
}

void Routes::open_route(Index vertex, Cut& cut) {
  const size_t first = cut.size();
  add_route(vertex, cut);
  std::vector<Index> opened;
  for (const Index side : std::span(cut).subspan(first))
    opened.push_back(head_of(chart_.sheet, side));
  spread_from(opened);
}

}  // namespace pliant::atlas
