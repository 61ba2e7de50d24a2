#include "analysis/maps/flatten_each.hpp"

#include <numeric>

namespace pliant {
namespace {

constexpr int kAllRanks = -1;

// Largest first, each sheet goes to the rank that has least so far.
std::vector<int> deal_sheets(std::span<const Sheet> sheets, int ranks, bool may_share) {
  const auto size = [&](size_t s) { return sheets[s].triangles.size(); };
  std::vector<size_t> order(sheets.size()), loads(ranks);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, size);
  size_t total = 0;
  for (const size_t s : order) total += size(s);
  std::vector<int> homes(sheets.size(), kAllRanks);
  for (const size_t s : order) {
    if (may_share && size(s) > 0.75 * total) continue;
    homes[s] = static_cast<int>(std::ranges::min_element(loads) - loads.begin());
    loads[homes[s]] += size(s);
  }
  return homes;
}

}  // namespace

std::vector<FlatMap> flatten_each(const Comm& comm, std::span<const Sheet> sheets,
                                  const MapSettings& settings,
                                  std::span<const std::vector<Vec2>> starts) {
  std::vector<int> homes = deal_sheets(sheets, comm.size(), starts.empty());
  comm.broadcast(homes);
  std::vector<Sheet> received(comm.is_root() ? 0 : homes.size());
  std::vector<std::vector<Vec2>> start_of(starts.begin(), starts.end());
  start_of.resize(homes.size());
  const auto travel = [&](auto on_root, auto at_home) {
    for (size_t s = 0; s < homes.size(); ++s) {
      if (homes[s] > 0 && comm.is_root()) on_root(s);
      if (homes[s] > 0 && homes[s] == comm.rank()) at_home(s);
    }
  };
  travel(
      [&](size_t s) {
        comm.send(sheets[s].vertices, homes[s]), comm.send(sheets[s].triangles, homes[s]);
        comm.send(start_of[s], homes[s]);
      },
      [&](size_t s) {
        comm.receive(received[s].vertices, 0), comm.receive(received[s].triangles, 0);
        comm.receive(start_of[s], 0);
      });
  if (!comm.is_root()) sheets = received;

  std::vector<FlatMap> maps(homes.size());
  MapSettings quiet = settings;
  quiet.progress = nullptr;
  const auto largest =
      std::ranges::max_element(sheets, {}, [](const Sheet& one) { return one.triangles.size(); });
  comm.together([&] {
    for (size_t s = 0; s < homes.size(); ++s) {
      if (homes[s] != comm.rank()) continue;
      maps[s] = flatten(Comm(MPI_COMM_SELF), sheets[s], quiet, start_of[s]);
      if (&sheets[s] != &*largest) maps[s].run.history.clear();
    }
  });
  std::vector<int> counts(2);
  travel(
      [&](size_t s) {
        comm.receive(maps[s].points, homes[s]);
        comm.receive(counts, homes[s]);
        maps[s].run = {counts[0] != 0, counts[1]};
      },
      [&](size_t s) {
        comm.send(maps[s].points, 0);
        comm.send(std::vector<int>{maps[s].run.has_converged ? 1 : 0, maps[s].run.iterations}, 0);
      });
  for (size_t s = 0; s < homes.size(); ++s) {
    if (homes[s] == kAllRanks) maps[s] = flatten(comm, sheets[s], settings);
  }
  if (!comm.is_root()) maps.clear();
  return maps;
}

}  // namespace pliant
