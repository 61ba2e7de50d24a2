#include "scene/contact/contact_model.hpp"

#include "scene/contact/parting.hpp"

namespace pliant {

ContactModel::ContactModel(const Scene& scene, std::deque<Model>& models, Problem& problem)
    : scene_(scene),
      models_(models),
      problem_(problem),
      obstacles_(scene),
      surface_(scene.comm(), scene.dimension()) {
  obstacles_.add_to(problem);
  for (size_t body = 0; body < models.size(); ++body) add_body(body);
  for (size_t obstacle = 0; obstacle < scene.obstacles().size(); ++obstacle) add_obstacle(obstacle);
  const auto& asked = scene.spec().contact;
  contact_ =
      std::make_unique<Contact>(surface_, ContactSettings{.distance = scene.contact_distance(),
                                                          .between_bodies = asked.bodies,
                                                          .friction = asked.friction,
                                                          .creep = scene.creep()});
  problem.add(*contact_);
}

void ContactModel::add_body(size_t body) {
  const Model& model = models_[body];
  const auto& [collider, points] = scene_.colliders()[body];
  surface_.add({.points = &model.points(),
                .offset = problem_.offset(body),
                .unknowns = model.space().block().size(),
                .touches_itself = scene_.touches_itself(model.body()),
                .modulus = model.body().softest_modulus()},
               collider, points);
}

void ContactModel::add_obstacle(size_t number) {
  const Obstacle& obstacle = scene_.obstacles()[number];
  const Comm& comm = scene_.comm();
  const auto count = std::ssize(obstacle.collider().vertices);
  std::vector<Index> points(count, -1);
  for (auto k = count * comm.rank() / comm.size(); k < count * (comm.rank() + 1) / comm.size(); ++k)
    points[k] = static_cast<Index>(k);
  const int part = surface_.add(
      {.points = &obstacles_.points(number),
       .offset = problem_.offset(models_.size()) + static_cast<Index>(number) * RigidBlock::kEach,
       .unknowns = RigidBlock::kEach,
       .is_rigid = true,
       .is_pushed = obstacle.spec().force.has_value(),
       .friction = obstacle.spec().friction},
      obstacle.collider(), points);
  for (int body = 0; body < std::ssize(models_) && obstacle.collider().is_plane; ++body) {
    surface_.add_plane_pairs(
        part, body,
        points_against_plane(models_[body].body(), obstacle, scene_.contact_distance()));
  }
}

void ContactModel::set_time(double time) {
  obstacles_.set_time(time, problem_.of_block(problem_.targets(), models_.size()));
}

void ContactModel::begin_step(const Vector& x, double duration) {
  obstacles_.begin_step(of_obstacles(x));
  contact_->begin_step(x, duration);
}

Vector ContactModel::first_state(Progress& progress) {
  Vector x = Vector::Zero(problem_.size());
  problem_.of_block(x, models_.size()) = of_obstacles(problem_.targets());
  part_touching_bodies(scene_, models_, obstacles_.block(), surface_, x, progress);
  obstacles_.begin_step(of_obstacles(x));
  return x;
}

}  // namespace pliant
