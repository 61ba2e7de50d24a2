#include "space/kernels/kernel_fixes.hpp"

#include <queue>

namespace pliant {
namespace {

constexpr double kRampPerRadius = 0.6;  // a wider ramp stiffens the body around a small fix

// A fix's signed distance at the corners, through the body, in ramp widths. Between the corners it
// is trilinear, so a flat border is met exactly.
class FixDistance {
 public:
  FixDistance(const Comm& comm, const Rkpm::Definition& definition, const CornerGraph& corners,
              const KernelFix& fix)
      : definition_(definition), cut_(definition.cut), corners_(corners), inside_(corners.size()) {
    if (fix.contains) find_border(comm, fix);
    measure();
    seed_strays(comm, fix);
    measure();
    sink_below_anchors(comm, fix);
  }

  const Vector& distances() const { return distances_; }

 private:
  static constexpr double kFar = 3;

  Vec3 position(Index corner) const { return cut_.grid.corner(corners_.places[corner]); }

  double at(const Anchor& anchor) const {
    return corner_weights(cut_, anchor).row(0).dot(distances_(cut_.cells[anchor.cell].corners));
  }

  void find_border(const Comm& comm, const KernelFix& fix) {
    // A region may well cover corners of a part that it does not touch, across a gap.
    std::vector<double> is_touched(cut_.size());
    for (const Anchor& anchor : fix.anchors) is_touched[anchor.cell] = 1;
    comm.reduce(is_touched, MPI_MAX);
    comm.together([&] { seed_border(fix.contains, is_touched); });
  }

  void seed_border(const std::function<bool(const Vec3&)>& contains,
                   std::span<const double> is_touched) {
    for (Index corner = 0; corner < corners_.size(); ++corner) {
      inside_[corner] = std::ranges::any_of(corners_.cells[corner],
                                            [&](Index cell) { return is_touched[cell] != 0; }) &&
                        contains(position(corner));
    }
    for (Index cell = 0; cell < cut_.size(); ++cell) {
      const auto& ends = cut_.cells[cell].corners;
      for (int k = 0; k < 24; ++k) {
        const Index from = ends[k / 3];
        const Index to = ends[k / 3 ^ 1 << k % 3];
        if (!inside_[from] || inside_[to]) continue;
        Vec3 border = position(from);
        Vec3 step = position(to) - border;
        for (int halving = 0; halving < 16; ++halving) {
          step /= 2;
          if (contains(border + step)) border += step;
        }
        seeds_.push_back({border, cell});
      }
    }
  }

  // Those anchors that the border leaves outside.
  void seed_strays(const Comm& comm, const KernelFix& fix) {
    std::vector<Anchor> strays;
    std::ranges::copy_if(fix.anchors, std::back_inserter(strays),
                         [&](const Anchor& anchor) { return at(anchor) >= kOnFix; });
    std::ranges::copy(comm.concatenate(strays), std::back_inserter(seeds_));
  }

  // Until each anchor is on the fix, and each carrier well within it.
  void sink_below_anchors(const Comm& comm, const KernelFix& fix) {
    std::vector<double> lowering(corners_.size());
    const auto sink = [&](const Anchor& anchor, double depth) {
      const Eigen::Vector<double, 8> weights = corner_weights(cut_, anchor).row(0);
      const double excess = at(anchor) + depth;
      for (int k = 0; const Index corner : cut_.cells[anchor.cell].corners) {
        if (excess >= kOnFix)
          lowering[corner] =
              std::max(lowering[corner], excess * weights[k] / weights.squaredNorm());
        ++k;
      }
    };
    for (const Anchor& anchor : fix.anchors) sink(anchor, 0);
    for (const Anchor& anchor : fix.carriers) sink(anchor, 10 * kOnFix);
    comm.reduce(lowering, MPI_MAX);
    distances_ -= Eigen::Map<Vector>(lowering.data(), corners_.size());
  }

  // Each corner passes its nearest seed on to its neighbours.
  void measure() {
    distances_.setConstant(corners_.size(), kFar);
    std::priority_queue<std::tuple<double, Index, size_t>> front;
    const auto offer = [&](Index corner, size_t seed) {
      const double distance =
          (position(corner) - seeds_[seed].position).cwiseProduct(definition_.metric).norm() /
          (kRampPerRadius * definition_.radii[0]);
      if (distance < distances_[corner])
        front.emplace(-(distances_[corner] = distance), corner, seed);
    };
    for (size_t seed = 0; seed < seeds_.size(); ++seed) {
      for (const Index corner : cut_.cells[seeds_[seed].cell].corners) offer(corner, seed);
    }
    while (!front.empty()) {
      const auto [nearness, corner, seed] = front.top();
      front.pop();
      if (-nearness > distances_[corner]) continue;
      for (const Index next : corners_.neighbours[corner]) offer(next, seed);
    }
    for (Index corner = 0; corner < corners_.size(); ++corner)
      distances_[corner] *= inside_[corner] ? -1 : 1;
  }

  const Rkpm::Definition& definition_;
  const CutCells& cut_;
  const CornerGraph& corners_;
  std::vector<bool> inside_;
  std::vector<Anchor> seeds_;  // on the fix's border, or held places outside it
  Vector distances_;
};

// ℓ, in kernel radii, if the anchors span a plane and no more; else zeros. It is found from
// extreme points, since sums would depend on the rank count in their last digits.
Eigen::Vector4d plane_of_fix(const Comm& comm, const KernelFix& fix, double radius) {
  const auto farthest = [&](const auto& distance) {
    std::vector<Vec3> best;
    if (!fix.anchors.empty()) best.push_back(fix.anchors[0].position);
    const auto rank = [&](const Vec3& p) { return std::tuple(distance(p), p.x(), p.y(), p.z()); };
    for (const Anchor& anchor : fix.anchors)
      best[0] = std::ranges::max(best[0], anchor.position, {}, rank);
    return std::ranges::max(comm.concatenate(best), {}, rank);
  };
  const Vec3 a = farthest([](const Vec3&) { return 0.0; });
  const Vec3 b = farthest([&](const Vec3& p) { return (p - a).norm(); });
  const Vec3 c = farthest([&](const Vec3& p) { return (p - a).cross(b - a).norm(); });
  const Vec3 area = (b - a).cross(c - a);
  if (area.norm() < 1e-3 * radius * radius) return Eigen::Vector4d::Zero();
  const Vec3 slope = area.normalized() / radius;
  const auto height = [&](const Vec3& p) { return std::abs(slope.dot(p - a)); };
  if (height(farthest(height)) > kOnFix) return Eigen::Vector4d::Zero();
  return {slope.x(), slope.y(), slope.z(), -slope.dot(a)};
}

// The corners of the cells in which a fix holds something.
std::vector<bool> corners_at_fix(const Rkpm::Definition& definition, Index fix) {
  std::vector<bool> marked(definition.fix_distances.cols());
  for (const auto& cell : definition.cut.cells) {
    if (definition.fix_distances(fix, cell.corners).minCoeff() >= kOnFix) continue;
    for (const Index corner : cell.corners) marked[corner] = true;
  }
  return marked;
}

// A ramp must end before a fix that lies apart from its own, or that one would not hold exactly.
void end_ramps_at_other_fixes(Rkpm::Definition& definition) {
  Matrix& distances = definition.fix_distances;
  std::vector<std::vector<bool>> zones;
  for (Index fix = 0; fix < distances.rows(); ++fix)
    zones.push_back(corners_at_fix(definition, fix));
  for (Index fix = 0; fix < distances.rows(); ++fix) {
    for (const std::vector<bool>& other : zones) {
      double nearest = 1;
      for (Index corner = 0; corner < distances.cols(); ++corner) {
        if (other[corner]) nearest = std::min(nearest, distances(fix, corner));
      }
      if (nearest > 0.01) distances.row(fix) /= nearest;
    }
  }
}

// A row for each fix, and a column for each inner point.
Matrix ramps_at(const Rkpm::Definition& definition, std::span<const Vec3> inner) {
  Matrix ramps(definition.fix_distances.rows(), inner.size());
  for (Index p = 0; p < ramps.cols(); ++p)
    ramps.col(p) = fix_distances_at(definition, {inner[p], p / 8}).unaryExpr(&ramp);
  return ramps;
}

// Of the function's next fix.
Rkpm::Role role_at_fix(const Rkpm::Definition& definition, std::span<const Vec3> inner,
                       const Matrix& ramps, const Rkpm::Function& function,
                       std::span<const Index> cells) {
  const auto fix = static_cast<Index>(function.roles.size());
  const Eigen::Vector4d plane = definition.fix_planes.col(fix);
  const double extent =
      definition.radii[0] * plane.head<3>().cwiseQuotient(definition.metric).norm();
  if (std::abs(plane.dot(definition.centres[function.kernel].homogeneous())) > extent)
    return Rkpm::Role::apart;
  double largest = 0;
  double largest_beside = 0;
  bool reaches = false;
  for (const Index cell : cells) {
    reaches |=
        definition.fix_distances(fix, definition.cut.cells[cell].corners).minCoeff() < kOnFix;
    for (Index p = 8 * cell; p < 8 * cell + 8; ++p) {
      const Vec3 offset =
          (inner[p] - definition.centres[function.kernel]).cwiseProduct(definition.metric);
      const double t = std::max(1 - (offset / definition.radii[0]).squaredNorm(), 0.0);
      double size = t * t * t;
      for (Index earlier = 0; earlier < fix; ++earlier) {
        if (function.roles[earlier] == Rkpm::Role::beside) size *= ramps(earlier, p);
        if (function.roles[earlier] == Rkpm::Role::on) size *= 1 - ramps(earlier, p);
      }
      largest = std::max(largest, size);
      largest_beside = std::max(largest_beside, size * ramps(fix, p));
    }
  }
  if (!reaches) return Rkpm::Role::apart;
  // A sliver beside the fix would have no stiffness to speak of.
  return largest_beside < 0.003 * largest ? Rkpm::Role::within : Rkpm::Role::beside;
}

// Gives each function a role at each fix. One that is beside a fix gets a twin on it.
void split_functions(std::span<const Vec3> inner, std::span<const KernelFix> fixes,
                     Rkpm::Definition& definition) {
  using enum Rkpm::Role;
  const Matrix ramps = ramps_at(definition, inner);
  std::vector<std::vector<Index>> cells(definition.centres.size());
  for (Index cell = 0; cell < definition.cut.size(); ++cell) {
    for (const Rkpm::Reach& reach : definition.reach[cell]) cells[reach.kernel].push_back(cell);
  }
  for (size_t fix = 0; fix < fixes.size(); ++fix) {
    for (Rkpm::Function& function : std::exchange(definition.functions, {})) {
      bool is_taken = false;
      for (size_t earlier = 0; earlier < fix; ++earlier)
        is_taken |= fixes[earlier].is_total && Rkpm::is_held(function.roles[earlier]);
      function.roles.push_back(
          is_taken ? apart
                   : role_at_fix(definition, inner, ramps, function, cells[function.kernel]));
      definition.functions.push_back(function);
      if (function.roles.back() == beside)
        definition.functions.emplace_back(function).roles.back() = on;
    }
  }
}

}  // namespace

void add_fixes(const Comm& comm, const CornerGraph& corners, std::span<const Vec3> inner,
               std::span<const KernelFix> fixes, Rkpm::Definition& definition) {
  definition.fix_distances.resize(std::ssize(fixes), corners.size());
  definition.fix_planes.resize(4, std::ssize(fixes));
  for (Index row = 0; const KernelFix& fix : fixes) {
    definition.fix_distances.row(row) = FixDistance(comm, definition, corners, fix).distances();
    definition.fix_planes.col(row++) = plane_of_fix(comm, fix, definition.radii[0]);
  }
  end_ramps_at_other_fixes(definition);
  split_functions(inner, fixes, definition);
}

}  // namespace pliant
