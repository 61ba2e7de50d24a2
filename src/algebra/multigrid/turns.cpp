#include "algebra/multigrid/turns.hpp"

#include "material/instruction_set.hpp"

namespace pliant {

bool has_turned(const Graph& graph, std::span<const Vec3> from, std::span<const Vec3> to) {
  constexpr double kSlightTurn = 0.01;
  for (Index row = 0; row < graph.rows(); ++row) {
    for (const Index column : graph.columns(row)) {
      if (column <= row) continue;
      const Vec3 before = from[column] - from[row];
      if ((to[column] - to[row] - before).squaredNorm() >
          kSlightTurn * kSlightTurn * before.squaredNorm())
        return true;
    }
  }
  return false;
}

std::vector<Eigen::Matrix3f> fitted_turns(const Graph& graph, int dimension,
                                          std::span<const Vec3> from, std::span<const Vec3> to) {
  std::vector<Eigen::Matrix3f> turns(graph.rows());
  Samples samples{};
  for (int k = 0; k < 3; ++k) std::ranges::fill(samples.frame[k][k], 1.0);
  Slopes slopes{};
  Principal axes;
  for (Index first = 0; first < graph.rows(); first += kLanes) {
    const int count = std::min(kLanes, graph.rows() - first);
    for (int lane = 0; lane < count; ++lane) {
      const Index node = first + lane;
      Mat3 moments = Mat3::Zero();
      for (const Index other : graph.columns(node))
        moments += (to[other] - to[node]).lazyProduct((from[other] - from[node]).transpose());
      if (dimension == 2) moments(2, 2) = 2 * moments.norm();
      moments = moments / (moments.norm() + 1e-300) - Mat3::Identity();
      for (int k = 0; k < 9; ++k) slopes.at[k / 3][k % 3][lane] = moments(k % 3, k / 3);
    }
    fastest_stages(3).decompose(samples, slopes, false, axes);
    for (int lane = 0; lane < count; ++lane) {
      const auto in_lane = [lane](const Lanes(&lanes)[3][3]) -> Mat3 {
        return Mat3::NullaryExpr([&](auto i, auto j) { return lanes[i][j][lane]; });
      };
      turns[first + lane] = in_lane(axes.u).lazyProduct(in_lane(axes.v).transpose()).cast<float>();
    }
  }
  return turns;
}

}  // namespace pliant
