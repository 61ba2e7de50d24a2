#include "scene/copies.hpp"

#include "base/error.hpp"
#include "scene/source/source.hpp"

namespace pliant {
namespace {

bool have_one_shape(const BodySpec& a, const BodySpec& b) {
  if (a.box && b.box) {
    return a.box->bounds.min() == b.box->bounds.min() &&
           a.box->bounds.max() == b.box->bounds.max() && a.box->cells == b.box->cells &&
           a.box->dimension == b.box->dimension;
  }
  std::error_code ignored;
  return !a.box && !b.box && equivalent(a.file, b.file, ignored);
}

// As far as the case tells. What their fixes and materials select, only the bodies can.
bool is_like(const BodySpec& copy, const BodySpec& first) {
  const auto options = [](const BodySpec& b) {
    return std::tie(b.method, b.order, b.skinning_modes, b.cells, b.kernels, b.samples_at_random,
                    b.enriches, b.select.text, b.is_hollow);
  };
  const auto substance = &MaterialSpec::material;
  return have_one_shape(copy, first) && options(copy) == options(first) &&
         (copy.basis.empty() || copy.basis == first.basis) &&
         std::ranges::equal(copy.materials, first.materials, {}, substance, substance);
}

// Collective.
std::unique_ptr<Body> moved_copy(const Case& whole, const BodySpec& spec, const Body& first) {
  const Eigen::Affine3d& before = first.footing.placement;
  const Eigen::Affine3d after = place_again(first.comm, first.footing, spec, first.dimension());
  Eigen::Affine3d map = after * before.inverse();
  if (after.linear() == before.linear())
    map = Eigen::Translation3d(after.translation() - before.translation());
  std::unique_ptr<Body> copy = first.copy(whole, spec, map);
  copy->footing = first.footing;
  copy->footing.placement = after;
  copy->materials = first.materials;
  copy->skinning_modes = first.skinning_modes;
  return copy;
}

}  // namespace

bool is_repeated(const Case& whole, const BodySpec& spec) {
  return std::ranges::any_of(
      whole.bodies, [&](const BodySpec& later) { return &later > &spec && is_like(later, spec); });
}

std::unique_ptr<Body> copy_of_earlier(const Case& whole, const BodySpec& spec,
                                      std::span<const std::unique_ptr<Body>> earlier,
                                      Progress& progress) {
  std::unique_ptr<Body> best;
  std::string shared;
  for (const auto& first : earlier) {
    const bool has_mesh = first->elements() != nullptr;
    const bool has_basis = !has_mesh || first->skinning_modes > 0;
    const bool was_meshed = has_mesh && !first->footing.had_cells;
    if (first->first != nullptr || !(has_basis || was_meshed) || !is_like(spec, first->spec))
      continue;
    std::unique_ptr<Body> copy;
    try {
      copy = moved_copy(whole, spec, *first);
    } catch (const Error&) {
      continue;  // round-off may have emptied a selection; a true fault shows when it is read
    }
    if (copy->first == nullptr && (best || !was_meshed)) continue;
    best = std::move(copy);
    shared = fmt::format("{} of '{}'", has_basis && best->first != nullptr ? "basis" : "mesh",
                         first->spec.name);
    if (best->first != nullptr) break;
  }
  if (best) progress.say(fmt::format("body '{}' is a copy, and shares the {}", spec.name, shared));
  return best;
}

}  // namespace pliant
