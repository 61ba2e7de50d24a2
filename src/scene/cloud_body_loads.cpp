// How the fixes, the loads and the probes of a case act on a body of kernels.
#include "base/sort_unique.hpp"
#include "geometry/neighbours.hpp"
#include "scene/cloud_body.hpp"
#include "space/moved_table.hpp"

namespace pliant {

Region CloudBody::shared_region(const Region& where) const {
  return is_identity(from_first) ? where : where.seen_through(from_first);
}

std::vector<Vec3> CloudBody::pickable_points() const {
  std::vector<Vec3> pickable;
  for (Index i = 0; i < std::ssize(shared_->input.points); ++i) {
    if (!is_floater(i)) pickable.emplace_back(from_first * shared_->input.points[i]);
  }
  return pickable;
}

KernelFix CloudBody::select_fix(const FixSpec& fix, std::span<const Vec3> inner) {
  const Region where = shared_region(region(fix.where, shape().groups()));
  KernelFix held{.is_total = fix.is_total(3)};
  if (where.group() == nullptr)
    held.contains = [where](const Vec3& p) { return where.contains(p); };
  std::vector<bool> is_held(shared_->input.points.size());
  comm.together([&] {
    for (Index i = 0; i < std::ssize(is_held); ++i) {
      is_held[i] =
          !is_floater(i) && (held.contains ? held.contains(shared_->input.points[i])
                                           : std::ranges::binary_search(where.group()->nodes,
                                                                        shared_->input.first + i));
      if (!is_held[i]) continue;
      const Anchor& anchor = shared_->input.places[i].anchor;
      held.anchors.push_back(anchor);
      if (anchor.position != shared_->input.points[i]) held.carriers.push_back(anchor);
    }
    if (!comm.is_root()) return;
    for (const Vec3& point : shape().boundary_points_in(where))
      held.anchors.push_back(shared_->finder->find(point).anchor);

    for (Index k = 0; const bool is_covered : shape().covers(where, inner)) {
      if (is_covered) held.anchors.push_back({inner[k], k / 8});
      ++k;
    }
    for (const auto& [position, normal, cell] : shape().cut().marks) {
      if (held.contains && held.contains(position)) held.anchors.push_back({position, cell});
    }
  });
  require_selection(comm.count(std::ssize(held.anchors)), fix.where,
                    fmt::format("fix '{}' selects no point", fix.name));
  fix_counts.push_back(comm.count(std::ranges::count(is_held, true)));
  std::vector<Index>& selected = fixed_points.emplace_back();
  for (Index point = 0; point < std::ssize(shared_->inputs); ++point) {
    if (is_held[shared_->inputs[point]]) selected.push_back(point);
  }
  return held;
}

void CloudBody::select_load(const LoadSpec& load) {
  const Region where = shared_region(region(load.where, shape().groups()));
  const bool on_volume = load.kind == LoadSpec::Kind::acceleration;
  Loaded& loaded = loaded_.emplace_back();
  std::int64_t count = 0;
  comm.together([&] {
    if (on_volume) {
      loaded.sites = shape().covers(where, shared_->site_positions);
      count = std::ranges::count(shape().covers(where, shared_->input.points), true);
    } else if (comm.is_root()) {
      loaded.triangles = shape().triangles_in(where);
      std::vector<Index> numbers = loaded.triangles.connectivity;
      sort_unique(numbers);
      for (Index& corner : loaded.triangles.connectivity)
        corner = static_cast<Index>(std::ssize(shared_->points) +
                                    (std::ranges::lower_bound(numbers, corner) - numbers.begin()));
      for (const Index number : numbers) shared_->points.push_back(shape().hull().points[number]);
      count = std::ssize(numbers);
    }
  });
  load_counts.push_back(comm.count(count));
  require_selection(on_volume ? std::ranges::count(loaded.sites, true) : load_counts.back(),
                    load.where,
                    fmt::format("load '{}' selects {}", load.name,
                                on_volume ? "nothing" : "no boundary facet with all its corners"));
}

void CloudBody::add_probes() {
  for (const ProbeSpec& described : spec.probes) {
    const Vec3 position = from_first.inverse() * scope.constant(described.at);
    const double scale = scale_of(from_first);
    require_probe_inside(described, scale * shared_->finder->find(position).distance,
                         scale * floater_distance(shape().cut()));
    Probe& probe = probes.emplace_back(Probe{described.name});
    if (!comm.is_root()) continue;
    probe.weights.emplace_back(shared_->points.size(), 1.0);
    shared_->points.push_back(position);
  }
}

std::unique_ptr<Term> CloudBody::load(size_t number, const Space& space, const Points& moved,
                                      Index unknowns) const {
  const LoadSpec& described = spec.loads[number];
  if (described.kind != LoadSpec::Kind::acceleration) {
    return surface_load(
        described,
        SurfacePatch(3, points, static_cast<Index>(points.size()), loaded_[number].triangles),
        moved, unknowns);
  }
  const auto integral =
      [&space, &is_loaded = loaded_[number].sites, back = Eigen::Affine3d(from_first.inverse()),
       places = std::make_shared<Neighbours>(shared_->site_positions)](const VectorField& field) {
        return space.weigh([&](const Vec3& rest) -> Vec3 {
          return is_loaded[places->nearest(back * rest)] ? field(rest) : Vec3::Zero();
        });
      };
  return std::make_unique<DeadLoad>(integral, scope.field(described.vector, described.during),
                                    unknowns);
}

}  // namespace pliant
