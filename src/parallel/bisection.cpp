#include "parallel/bisection.hpp"

#include <array>
#include <numeric>

#include "parallel/dealing.hpp"

namespace pliant {
namespace {

constexpr int kKeyBytes = LongestSide::kBytes + sizeof(Index);

// The key is the place along the side, and then the number.
int key_byte(const NumberedPoint& point, const LongestSide& side, int place) {
  const auto key = std::uint64_t{side.place_of(point.position)} << 8 * sizeof(Index) | point.number;
  return static_cast<int>(key >> 8 * (kKeyBytes - 1 - place) & 255);
}

// Moves this rank's share of the `count` lowest points of all ranks to the front, and returns its
// size. This is a radix selection: only counts travel.
size_t take_lowest(const Comm& comm, std::span<NumberedPoint> points, std::int64_t count,
                   const LongestSide& side) {
  std::span<NumberedPoint> undecided = points;
  for (int place = 0; place < kKeyBytes && count > 0; ++place) {
    const auto byte_of = [&](const NumberedPoint& point) { return key_byte(point, side, place); };
    std::array<std::int64_t, 256> counts{};
    for (const NumberedPoint& point : undecided) ++counts[byte_of(point)];
    comm.sum_each(counts);
    int border = 0;
    for (; border < 256 && counts[border] <= count; ++border) count -= counts[border];
    const auto rest = std::ranges::partition(
        undecided, [&](int b) { return b < border; }, byte_of);
    const auto above = std::ranges::partition(
        rest, [&](int b) { return b == border; }, byte_of);
    undecided = {rest.begin(), above.begin()};
  }
  return undecided.data() - points.data();
}

// Fills the lists for the ranks from `first` to before `last`.
void bisect_ranks(const Comm& comm, const EvenRuns& runs, std::span<NumberedPoint> points,
                  int first, int last, std::vector<std::vector<NumberedPoint>>& lists) {
  if (last - first == 1 || runs.start(first) == runs.start(last))
    return lists[first].assign(points.begin(), points.end());
  Bounds bounds;
  for (const NumberedPoint& point : points) bounds.extend(point.position);
  const LongestSide side(comm.merge(bounds));
  const int middle = (first + last) / 2;
  const size_t low = take_lowest(comm, points, runs.start(middle) - runs.start(first), side);
  bisect_ranks(comm, runs, points.first(low), first, middle, lists);
  bisect_ranks(comm, runs, points.subspan(low), middle, last, lists);
}

std::vector<NumberedPoint> sorted_within_rank(std::vector<NumberedPoint> points) {
  std::ranges::sort(points, {}, &NumberedPoint::number);
  std::vector<Vec3> positions(points.size());
  std::ranges::transform(points, positions.begin(), &NumberedPoint::position);
  std::vector<Index> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_bisection(order, positions, 1);
  std::vector<NumberedPoint> sorted(points.size());
  std::ranges::transform(order, sorted.begin(), [&](Index k) { return points[k]; });
  return sorted;
}

}  // namespace

std::vector<NumberedPoint> deal_by_bisection(const Comm& comm, std::vector<NumberedPoint> points) {
  const EvenRuns runs(comm, static_cast<Index>(comm.count(std::ssize(points))));
  std::vector<std::vector<NumberedPoint>> lists(comm.size());
  bisect_ranks(comm, runs, points, 0, comm.size(), lists);
  points = one_after_another(comm.exchange(std::exchange(lists, {})));
  return sorted_within_rank(std::move(points));
}

}  // namespace pliant
