#pragma once

#include "energy/damping.hpp"
#include "energy/elastic.hpp"
#include "energy/inertia.hpp"
#include "scene/supports.hpp"
#include "solve/problem.hpp"
#include "space/reduced/skinning.hpp"

namespace pliant {

// A body with its unknowns and the terms of its energy. Calls are collective.
class Model {
 public:
  Model(const Case& whole, const Body& body, double contact_distance, Timings& timings,
        Progress& progress);

  void add_to(Problem& problem);
  void set_time(double time, VectorView targets);

  // Zero, but that points which touch an obstacle are moved just off it.
  Vector initial_displacement(Progress& progress) const;

  const Body& body() const { return body_; }
  Space& space() const { return *space_; }
  const Points& points() const { return *points_; }
  const SkinningBasis* basis() const { return reduced_ ? &reduced_->basis() : nullptr; }
  const Supports& supports() const { return *supports_; }
  const Elastic& elastic() const { return *elastic_; }
  Inertia& inertia() { return *inertia_; }
  Damping* damping() const { return damping_.get(); }  // null if there is none
  std::span<const std::unique_ptr<Term>> loads() const { return loads_; }
  std::span<const std::unique_ptr<PlaneBarrier>> barriers() const { return barriers_; }

  // F − I at the body's sites, from its unloaded state.
  std::vector<Mat3> site_gradients(ConstVectorView x) const;

 private:
  void reduce(Progress& progress);
  void take_full_order();
  void add_gravity(Progress& progress);
  void add_barriers();

  const Case& whole_;
  const Body& body_;
  double contact_distance_;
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
  std::vector<std::unique_ptr<PlaneBarrier>> barriers_;
};

}  // namespace pliant
