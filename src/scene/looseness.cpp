#include "scene/looseness.hpp"

#include <fmt/format.h>

#include "algebra/dense.hpp"
#include "scene/supports.hpp"

namespace pliant {
namespace {

Index piece_count(const Comm& comm, std::span<const Index> piece_of) {
  return static_cast<Index>(comm.max(piece_of.empty() ? 0 : std::ranges::max(piece_of))) + 1;
}

// Of the first piece that has any: the rigid motions that its held unknowns cannot tell from rest.
// Joints count as pins, so pieces that can only move together are not found.
Eigen::Index loose_motions(const Body& body, std::span<const Index> piece_of,
                           std::span<const Body::Flaps::Joint> joints, double time) {
  const NodeSet& nodes = body.nodes();
  const Index pieces = piece_count(body.comm, piece_of);
  Matrix grams = Matrix::Zero(6, 6 * pieces);
  const auto hold = [&](Index piece, const Vec3& position, int axis) {
    const Vec3 arm = (position - body.bounds.center()) / body.size();
    Eigen::Vector<double, 6> motions;
    motions << Vec3::Unit(axis), arm.cross(Vec3::Unit(axis));
    grams.middleCols<6>(6 * piece) += motions * motions.transpose();
  };
  const auto add = [&](size_t fix, Index node, int axis) {
    if (fix_holds(body.spec.fixes[fix], axis, time) && node < nodes.layout().owned())
      hold(piece_of[node], nodes.nodes()[node], axis);
  };
  for (size_t fix = 0; fix < body.spec.fixes.size(); ++fix) {
    for (const Index node : body.fixed_functions[fix]) {
      for (int axis = 0; axis < body.dimension(); ++axis) add(fix, node, axis);
    }
  }
  for (const auto [fix, node, axis] : body.steadyings) add(fix, node, axis);
  body.comm.sum_each(grams);
  for (const auto& [flap, position] : joints) {
    for (int axis = 0; axis < 3; ++axis) hold(flap, position, axis);
  }
  for (Index piece = 0; piece < pieces; ++piece) {
    const Vector values = symmetric_eigenpairs(grams.middleCols<6>(6 * piece)).values;
    const auto loose =
        (body.dimension() == 3 ? 6 : 3) - (values.array() > 1e-13 * values.maxCoeff()).count();
    if (loose > 0) return loose;
  }
  return 0;
}

std::optional<std::string> looseness_at(const Body& body, double time) {
  const std::string& name = body.spec.name;
  if (body.spec.fixes.empty()) return fmt::format("nothing holds body '{}'", name);
  if (const auto loose = loose_motions(body, body.nodes().pieces(), {}, time); loose > 0) {
    const Index pieces = body.nodes().piece_count();
    return fmt::format("nothing holds {}body '{}' against {} of its rigid motions",
                       pieces > 1 ? fmt::format("one of the {} separate pieces of ", pieces) : "",
                       name, loose);
  }
  if (body.flaps.joints.empty()) return std::nullopt;
  const auto loose = loose_motions(body, body.flaps.of_node, body.flaps.joints, time);
  if (loose == 0) return std::nullopt;
  return fmt::format(
      "a part of body '{}' shares no edge with the rest, and nothing holds it against {} of its "
      "rigid motions",
      name, loose);
}

// The end, and just before and after each fix holds.
std::vector<double> least_held_times(const BodySpec& body, double end) {
  std::vector<double> times{end};
  for (const FixSpec& fix : body.fixes) {
    for (const double time : {fix.during.start - 1e-6 * end, fix.during.end + 1e-6 * end}) {
      if (time > 0 && time < end) times.push_back(time);
    }
  }
  return times;
}

}  // namespace

std::optional<InputError> find_looseness(const Body& body, double end) {
  const bool has_intervals = std::ranges::any_of(
      body.spec.fixes, [](const FixSpec& fix) { return !fix.during.is_always(); });
  for (const double time : least_held_times(body.spec, end)) {
    const std::optional<std::string> fault = looseness_at(body, time);
    if (!fault) continue;
    return InputError(
        body.spec.place, *fault + (has_intervals ? fmt::format(" at t = {:.4g}", time) : ""),
        "a static run needs fixes that hold it; add a [[body.fix]], or use analysis = \"dynamic\"");
  }
  return std::nullopt;
}

}  // namespace pliant
