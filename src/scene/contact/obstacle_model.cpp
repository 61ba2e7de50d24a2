#include "scene/contact/obstacle_model.hpp"

namespace pliant {
namespace {

template <class Numbers>
auto of_obstacle(Numbers& all, size_t obstacle) {
  return all.segment(obstacle * RigidBlock::kEach, RigidBlock::kEach);
}

Push::Travel travel_of(const Obstacle& obstacle, const Scene& scene) {
  const PushSpec& push = *obstacle.spec().force;
  const double beyond =
      scene.bounds().extend(bounds_of(obstacle.collider().vertices)).sizes().norm();
  const double least = std::max(push.least, -beyond);
  const double most = std::min(push.most, beyond);
  return {least, most,
          std::max(0.25 * scene.smallest_size(), 2 * (most - least) / Push::kMostMoves)};
}

}  // namespace

ObstacleModel::ObstacleModel(const Scene& scene)
    : scene_(scene), block_(scene.comm(), static_cast<Index>(scene.obstacles().size())) {
  for (Index first = 0; const Obstacle& obstacle : scene.obstacles()) {
    const auto& push = obstacle.spec().force;
    points_.emplace_back(obstacle.collider(), push ? push->axis : Vec3::Zero());
    if (push) {
      const double gentle = 1e-6 * scene.bodies()[0]->softest_modulus() *
                            std::pow(scene.smallest_size(), scene.dimension() - 1);
      pushes_.emplace_back(
          block_, first + RigidBlock::kTravel,
          [&obstacle](double time) { return obstacle.force(time); }, gentle,
          travel_of(obstacle, scene));
    }
    first += RigidBlock::kEach;
  }
}

void ObstacleModel::add_to(Problem& problem) {
  problem.add(block_, scene_.smallest_size());
  for (Push& push : pushes_) problem.add(push);
}

Vector ObstacleModel::poses_at(double time) const {
  Vector x = Vector::Zero(block_.size());
  for (size_t k = 0; k < points_.size(); ++k)
    of_obstacle(x, k).head<RigidBlock::kTravel>() =
        points_[k].unknowns_of(scene_.obstacles()[k].pose(time));
  return x;
}

void ObstacleModel::set_time(double time, VectorView targets) {
  targets = poses_at(time);
  for (Push& push : pushes_) push.set_time(time);
}

void ObstacleModel::begin_step(ConstVectorView x) {
  for (Push& push : pushes_) push.begin_step(x);
}

bool ObstacleModel::bends(double from, double to) const {
  const Vector start = poses_at(from);
  const Vector way = poses_at(to) - start;
  return std::ranges::any_of(std::array{0.236, 0.5, 0.854}, [&](double share) {
    const Vector off = poses_at(std::lerp(from, to, share)) - start - share * way;
    return (off.array().abs() > 0.05 * scene_.smallest_size()).any();
  });
}

std::vector<Vec3> ObstacleModel::displacements(ConstVectorView x, size_t obstacle,
                                               std::span<const Vec3> rest) const {
  std::vector<Vec3> u;
  for (const Vec3& point : rest)
    u.push_back(points_[obstacle].displacement(of_obstacle(x, obstacle), point));
  return u;
}

std::vector<ObstacleModel::Load> ObstacleModel::loads(ConstVectorView x, Vector gradient) const {
  scene_.comm().sum_each(gradient);
  std::vector<Load> loads;
  for (size_t k = 0; const RigidPoints& points : points_) {
    loads.push_back({scene_.obstacles()[k].spec().name, of_obstacle(gradient, k).head<3>(),
                     points.moment(of_obstacle(x, k), of_obstacle(gradient, k)),
                     points.displacement(of_obstacle(x, k), points.centre())});
    ++k;
  }
  return loads;
}

}  // namespace pliant
