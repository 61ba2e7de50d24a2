#include "scene/supports.hpp"

#include <numbers>

#include "base/error.hpp"

namespace pliant {
namespace {

std::vector<std::vector<Supports::Node>> fixed_nodes(const Body& body) {
  std::vector<std::vector<Supports::Node>> lists;
  for (const std::vector<Index>& points : body.fixed_points) {
    lists.emplace_back();
    for (const Index point : points) lists.back().push_back({point, body.points[point]});
  }
  for (const auto [fix, node, axis] : body.steadyings)
    lists[fix].push_back({node, body.points[node], axis});
  return lists;
}

// By more than round-off, of which a point far from the origin has more.
bool disagree(double first, double second, const Vec3& rest, double size) {
  return std::abs(first - second) > 1e-12 * size + 1e-14 * rest.norm() + 1e-9 * std::abs(first);
}

}  // namespace

std::function<Vec3(const Vec3&, double)> motion_of(const FixSpec& fix, const Body& body) {
  auto shift = body.scope.field(fix.displacement).at;
  if (!fix.rotate) return shift;
  if (body.dimension() == 2 && !fix.rotate->axis.head<2>().isZero(0)) {
    throw InputError(fix.place, fmt::format("fix '{}' turns a 2D body out of its plane", fix.name),
                     "leave `axis` out");
  }
  return
      [shift, axis = fix.rotate->axis, center = body.scope.constant(fix.rotate->center),
       degrees = body.scope.field(fix.rotate->degrees).at](const Vec3& rest, double time) -> Vec3 {
        const double angle = degrees(rest, time) * std::numbers::pi / 180;
        const Vec3 across = axis.cross(rest - center);
        const double half_sine = std::sin(angle / 2);
        return shift(rest, time) + std::sin(angle) * across +
               2 * half_sine * half_sine * axis.cross(across);
      };
}

bool fix_holds(const FixSpec& fix, int axis, double time) {
  return fix.during.contains(time) && fix.axes.find("xyz"[axis]) != std::string::npos;
}

Supports::Supports(const Body& body) : Supports(body, fixed_nodes(body)) { must_agree_ = true; }

Supports::Supports(const Body& body, std::vector<std::vector<Node>> nodes) : body_(body) {
  for (size_t f = 0; const FixSpec& fix : body.spec.fixes) {
    fixes_.push_back({&fix, std::move(nodes[f++]), motion_of(fix, body)});
  }
}

std::vector<bool> Supports::hold(double time, VectorView targets) {
  const int d = body_.dimension();
  holder_.assign(targets.size(), -1);
  std::vector<bool> held(targets.size());
  body_.comm.together([&] {
    for (int f = 0; f < std::ssize(fixes_); ++f) {
      if (!fixes_[f].spec->during.contains(time)) continue;
      for (const auto& [number, rest, only_axis] : fixes_[f].nodes) {
        const Vec3 wanted = fixes_[f].displacement(rest, time);
        for (int axis = 0; axis < d; ++axis) {
          const Index i = d * number + axis;
          if (!fix_holds(*fixes_[f].spec, axis, time) || only_axis.value_or(axis) != axis) continue;
          if (!held[i]) {
            held[i] = true;
            holder_[i] = f;
            targets[i] = wanted[axis];
          } else if (must_agree_ && disagree(targets[i], wanted[axis], rest, body_.size())) {
            throw InputError(
                fixes_[f].spec->place,
                fmt::format("fixes '{}' and '{}' contradict each other at {}: at t = {:g} they "
                            "move {} by {:g} and {:g}",
                            fixes_[holder_[i]].spec->name, fixes_[f].spec->name, describe(rest),
                            time, "xyz"[axis], targets[i], wanted[axis]),
                "make them agree, or keep them apart with `on`, `axes` or `during`");
          }
        }
      }
    }
  });
  return held;
}

std::vector<Reaction> Supports::reactions(ConstVectorView x, ConstVectorView gradient) const {
  const int d = body_.dimension();
  std::vector<Reaction> list;
  for (int f = 0; f < std::ssize(fixes_); ++f) {
    Eigen::Matrix<double, 3, 2> sums = Eigen::Matrix<double, 3, 2>::Zero();
    for (const auto& [number, rest, only_axis] : fixes_[f].nodes) {
      Vec3 force = Vec3::Zero();
      Vec3 position = rest;
      for (int axis = 0; axis < d; ++axis) {
        if (holder_[d * number + axis] == f) force[axis] = gradient[d * number + axis];
        position[axis] += x[d * number + axis];
      }
      sums.col(0) += force;
      sums.col(1) += position.cross(force);
    }
    body_.comm.sum_each(sums);
    list.push_back({fixes_[f].spec->name, sums.col(0), sums.col(1)});
  }
  return list;
}

bool Supports::bends(double from, double to) const {
  for (const Fix& fix : fixes_) {
    if (!fix.spec->during.contains(to)) continue;
    const double begin = std::max(from, fix.spec->during.start);
    double chord = 0;
    double stray = 0;
    Bounds extent;
    body_.comm.together([&] {
      for (const Node& node : fix.nodes) {
        const Vec3 start = fix.displacement(node.rest, begin);
        const Vec3 way = fix.displacement(node.rest, to) - start;
        chord = std::max(chord, way.norm());
        extent.extend(node.rest);
        for (const double share : {0.382, 0.7071}) {  // no number of whole turns hides from both
          const Vec3 between = fix.displacement(node.rest, std::lerp(begin, to, share)) - start;
          const double along =
              std::clamp(between.dot(way) / (way.squaredNorm() + 1e-300), 0.0, 1.0);
          stray = std::max(stray, (between - along * way).norm());
        }
      }
    });
    const Comm& comm = body_.comm;
    const double floor = 0.005 * comm.merge(extent).sizes().norm() + 1e-4 * body_.size();
    if (comm.max(stray) > 0.1 * comm.max(chord) + floor) return true;  // about 45° of a turn
  }
  return false;
}

Supports function_supports(const Body& body) {
  std::vector<std::vector<Supports::Node>> nodes(body.spec.fixes.size());
  for (size_t fix = 0; fix < nodes.size(); ++fix) {
    for (const Index f : body.fixed_functions[fix])
      nodes[fix].push_back({f, body.nodes().nodes()[f]});
  }
  return {body, std::move(nodes)};
}

}  // namespace pliant
