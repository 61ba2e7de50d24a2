#include "scene/body.hpp"

#include <numeric>

#include "base/error.hpp"
#include "energy/pressure.hpp"

namespace pliant {

void Body::describe_as(const Case& whole, const Bounds& box, PartHeader part) {
  header = std::move(part);
  bounds = box;
  scope = Scope(whole, bounds, dimension());
  for (const MaterialSpec& entry : spec.materials) materials.push_back(entry.material);
}

double Body::softest_modulus() const {
  double softest = std::numeric_limits<double>::infinity();
  for (const Material& material : materials) softest = std::min(softest, material.law.young());
  return softest;
}

std::vector<Mat3> Body::site_gradients(const Points& moved, ConstVectorView x) const {
  if (elements() != nullptr) return elements()->centre_gradients(moved.displacements(x));
  std::vector<Mat3> gradients = moved.displacement_gradients(x);
  gradients.resize(owned_points);
  return gradients;
}

std::vector<Vec3> Body::pickable_points() const {
  std::vector<Vec3> outside;
  outside.reserve(surface.size());
  for (const SurfacePoint& point : surface) outside.push_back(point.rest);
  return outside;
}

Region Body::region(const Selection& selection, std::span<const Group> groups) const {
  return {comm, selection, scope, groups, selection.near ? pickable_points() : std::vector<Vec3>()};
}

void Body::require_selection(std::int64_t count, const Selection& where,
                             const std::string& fault) const {
  if (count > 0) return;
  throw InputError(where.place, fault,
                   fmt::format("the body spans {}; {}", describe(bounds),
                               where.near ? "move or widen `near`"
                                          : "widen the predicate, or name another group"));
}

void Body::require_probe_inside(const ProbeSpec& probe, double distance, double allowed) const {
  if (distance <= allowed) return;
  throw InputError(probe.at.place,
                   fmt::format("probe '{}' lies {:.3g} outside the body", probe.name, distance),
                   fmt::format("the body spans {}; move `at` into it", describe(bounds)));
}

std::vector<int> Body::assign_materials(
    std::span<const Group> groups, Index items,
    const std::function<std::vector<bool>(const Region&)>& select,
    bool every_entry_must_select) const {
  std::vector<int> material_of(items, every_entry_must_select ? -1 : 0);
  for (int m = 0; m < std::ssize(spec.materials); ++m) {
    const Region where = region(spec.materials[m].in, groups);
    std::int64_t count = 0;
    comm.together([&] {
      const std::vector<bool> inside = select(where);
      for (Index i = 0; i < items; ++i) {
        if (!inside[i]) continue;
        material_of[i] = m;
        ++count;
      }
    });
    if (every_entry_must_select)
      require_selection(comm.count(count), spec.materials[m].in, "the material selects no cell");
  }
  if (comm.any(std::ranges::count(material_of, -1) > 0)) {
    throw InputError(spec.place, fmt::format("a part of body '{}' has no material", spec.name),
                     "leave `in` out of the first [[body.material]]; later ones win");
  }
  return material_of;
}

bool Body::has_fixes_like(const Body& other) const {
  const auto is_total = [&](const FixSpec& fix) { return fix.is_total(dimension()); };
  return std::ranges::equal(spec.fixes, other.spec.fixes, {}, is_total, is_total);
}

std::vector<bool> Body::fixed_at_any_time() const {
  std::vector<bool> is_fixed(points.size());
  for (const std::vector<Index>& selected : fixed_points) {
    for (const Index point : selected) is_fixed[point] = true;
  }
  return is_fixed;
}

std::unique_ptr<Term> Body::surface_load(const LoadSpec& load, SurfacePatch patch,
                                         const Points& moved, Index unknowns) const {
  if (load.kind == LoadSpec::Kind::pressure)
    return std::make_unique<Pressure>(moved, std::move(patch),
                                      scope.field(load.pressure, load.during).at);
  const std::vector<double> areas = patch.nodal_areas();
  const double area =
      load.kind == LoadSpec::Kind::force ? comm.sum(std::reduce(areas.begin(), areas.end())) : 1;
  const auto integral = [&moved, unknowns, area,
                         patch = std::move(patch)](const VectorField& field) -> Vector {
    Vector forces = Vector::Zero(unknowns);
    moved.add_forces(patch.owned_nodes(), patch.nodal_forces(field), forces);
    return forces / area;
  };
  return std::make_unique<DeadLoad>(integral, scope.field(load.vector, load.during), unknowns);
}

}  // namespace pliant
