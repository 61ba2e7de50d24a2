#pragma once

#include "energy/damping.hpp"
#include "energy/elastic.hpp"
#include "energy/tether.hpp"
#include "scene/supports.hpp"
#include "solve/problem.hpp"
#include "space/reduced/skinning.hpp"

namespace pliant {

// A body with its unknowns and the terms of its energy. Calls are collective.
class Model {
 public:
  Model(const Case& whole, const Body& body, Timings& timings, Progress& progress);

  void add_to(Problem& problem);
  // Without loads, and on a weak spring to where it rests. `terms` keeps what that takes.
  void add_unloaded_to(Problem& problem, std::vector<std::unique_ptr<Term>>& terms);
  // For a static run in which only contact holds it.
  void add_tether_to(Problem& problem);
  void set_time(double time, VectorView targets);
  void begin_step(ConstVectorView x);

  const Body& body() const { return body_; }
  Space& space() const { return *space_; }
  const Points& points() const { return *points_; }
  const SkinningBasis* basis() const { return reduced_ ? &reduced_->basis() : nullptr; }
  const Supports& supports() const { return *supports_; }
  const Elastic& elastic() const { return *elastic_; }
  Inertia& inertia() { return *inertia_; }
  Damping* damping() const { return damping_.get(); }  // null if there is none
  std::span<const std::unique_ptr<Term>> loads() const { return loads_; }

  // F − I at the body's sites, from its unloaded state.
  std::vector<Mat3> site_gradients(ConstVectorView x) const;

 private:
  void reduce(Progress& progress);
  void take_full_order();
  void add_gravity(Progress& progress);
  double stiffness_per_mass() const;

  const Case& whole_;
  const Body& body_;

  std::unique_ptr<Space> space_;
  SkinningSpace* reduced_ = nullptr;
  std::unique_ptr<Points> carried_;  // unless the points are the space's own
  const Points* points_ = nullptr;
  std::optional<Supports> supports_;
  std::optional<Elastic> elastic_;
  Vector sag_;  // empty unless the shape as given is under strain
  std::optional<Inertia> inertia_;
  std::unique_ptr<Damping> damping_;
  std::vector<std::unique_ptr<Term>> loads_;
  std::optional<Tether> tether_;
};

}  // namespace pliant
