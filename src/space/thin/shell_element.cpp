#include "space/thin/frame.hpp"
#include "space/thin/thin_element.hpp"

namespace pliant {
namespace {

constexpr int next_corner(int corner) { return (corner + 1) % 3; }

// On a side stand two frames: the triangle's, whose tip is the opposite corner, and the fin's.
struct Hinge {
  int tip;
  double sign;
};
std::array<Hinge, 2> hinges_of(int side) { return {{{(side + 2) % 3, 1}, {3 + side, -1}}}; }

// The triangle at rest, in its own axes: its corners are (0, 0), (base, 0) and the apex.
struct FlatTriangle {
  explicit FlatTriangle(const MovedCell& moved)
      : base(moved.rest_between(0, 1).norm()),
        apex((moved.cell.axes.transpose() * moved.rest_between(0, 2)).head<2>()) {}

  Eigen::Vector2d side(int k) const {
    return k == 0   ? Eigen::Vector2d(base, 0)
           : k == 1 ? Eigen::Vector2d(apex.x() - base, apex.y())
                    : Eigen::Vector2d(-apex);
  }

  // The entries xx, xy and yy of the symmetric tensor with sideₖᵀ T sideₖ = along[k].
  template <class T>
  std::array<T, 3> tensor(const std::array<T, 3>& along) const {
    const double lean = apex.x() / apex.y();
    const T xx = 1 / (base * base) * along[0];
    const T xy = 0.5 / (base * apex.y()) * (along[0] + along[2] - along[1]) - lean * xx;
    return {xx, xy, 1 / (apex.y() * apex.y()) * along[2] - lean * lean * xx - 2 * lean * xy};
  }

  double base;
  Eigen::Vector2d apex;
};

}  // namespace

[[gnu::flatten]] CellShape ShellElement::shape(const MovedCell& moved) {
  using Number = Jet<0, 0>;
  CellShape shape;
  for (int k = 0; k < 3; ++k) {
    const auto side = moved.jets_between<Number>(k, next_corner(k));
    const auto face = cross(side, moved.jets_between<Number>(k, (k + 2) % 3));
    const auto fin = moved.jets_between<Number>(k, 3 + k);
    const Number squared = dot(side, side);
    shape[k] = squared.change;
    shape[3 + k] = atan2(-1 * sqrt(squared) * dot(fin, face), dot(cross(side, fin), face)).change;
  }
  return shape;
}

ShapeSlopes ShellElement::shape_slopes(const MovedCell& moved) {
  ShapeSlopes slopes = ShapeSlopes::Zero();
  for (int k = 0; k < 3; ++k) {
    const Vec3 side = moved.between(k, next_corner(k));
    slopes.block<1, 3>(k, 3 * k) = -2 * side;
    slopes.block<1, 3>(k, 3 * next_corner(k)) = 2 * side;
    for (const auto [tip, sign] : hinges_of(k)) {
      const Frame::Slope roll = sign * Frame(side, moved.between(k, tip)).roll();
      for (int a = 0; const int node : {k, next_corner(k), tip})
        slopes.block<1, 3>(3 + k, 3 * node) += roll.segment<3>(3 * a++);
    }
  }
  return slopes;
}

void ShellElement::add_curvature(const MovedCell& moved, const CellShape& forces, Hessian kind,
                                 CellHessian& hessian) {
  const FlatTriangle flat(moved);
  Eigen::Matrix2d tension = Eigen::Matrix2d::Zero();
  Eigen::Matrix<double, 2, 3> gradients;  // of the corners' hat functions
  for (int k = 0; k < 3; ++k) {
    const Eigen::Vector2d side = flat.side(k);
    tension += 2 * forces[k] * side * side.transpose();
    gradients.col((k + 2) % 3) = Eigen::Vector2d(-side.y(), side.x()) / (flat.base * flat.apex.y());
  }
  tension = projected(tension, kind);
  const Mat3 springs = gradients.transpose() * tension * gradients;
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b)
      hessian.block<3, 3>(3 * a, 3 * b).diagonal().array() += springs(a, b);
  }

  for (int k = 0; k < 3 && kind == Hessian::exact; ++k) {
    for (const auto [tip, sign] : hinges_of(k)) {
      const Frame frame(moved.between(k, next_corner(k)), moved.between(k, tip));
      const Frame::Curvature curvature = sign * forces[3 + k] * frame.roll_curvature();
      const std::array nodes{k, next_corner(k), tip};
      for (int a = 0; a < 3; ++a) {
        for (int b = 0; b < 3; ++b)
          hessian.block<3, 3>(3 * nodes[a], 3 * nodes[b]) += curvature.block<3, 3>(3 * a, 3 * b);
      }
    }
  }
}

// With the angles θ to the fins, the shape operator is Σ θₖ lₖ/A mₖ mₖᵀ over the sides' normals.
template <int Order>
[[gnu::flatten]] std::array<Jet<6, Order>, 7> ShellElement::strains(const MovedCell& moved,
                                                                    const CellShape& shape) {
  using Number = Jet<6, Order>;

  const FlatTriangle flat(moved);
  const Mat3& turning = moved.cell.curvature;
  const Eigen::Matrix2d curvature{{-turning(1, 0), -turning(1, 1)}, {turning(0, 0), turning(0, 1)}};
  Vec3 rest_bulges;  // the second fundamental form on each side
  for (int k = 0; k < 3; ++k) rest_bulges[k] = flat.side(k).dot(curvature * flat.side(k));

  std::array<Number, 3> chords, tilts, bulges;  // chords are squared, and tilts are per length
  for (int k = 0; k < 3; ++k) {
    const double length = flat.side(k).norm();
    const double angle =
        length * (rest_bulges.sum() - 2 * rest_bulges[k]) / (4 * flat.base * flat.apex.y());
    chords[k] = Number::variable(k, length * length, shape[k]);
    tilts[k] = Number::variable(3 + k, angle, shape[3 + k]) * inverse(sqrt(chords[k]));
  }
  const Number corner = chords[0] + chords[2] - chords[1];
  const Number four_areas = sqrt(4 * chords[0] * chords[2] - corner * corner);
  for (int k = 0; k < 3; ++k) bulges[k] = four_areas * (tilts[next_corner(k)] + tilts[(k + 2) % 3]);

  // The metric is Uᵀ U, with U upper triangular, and the normal changes by −U⁻ᵀ b.
  const auto [metric_xx, metric_xy, metric_yy] = flat.tensor(chords);
  const auto [b_xx, b_xy, b_yy] = flat.tensor(bulges);
  const Number u_xx = sqrt(metric_xx);
  const Number over_xx = inverse(u_xx);
  const Number u_xy = metric_xy * over_xx;
  const Number u_yy = sqrt(metric_yy - u_xy * u_xy);
  const Number over_yy = inverse(u_yy);
  const Number k_xx = b_xx * over_xx, k_xy = b_xy * over_xx;
  return {u_xx,      u_xy,
          u_yy,      (b_xy - u_xy * k_xx) * over_yy,
          -1 * k_xx, (b_yy - u_xy * k_xy) * over_yy,
          -1 * k_xy};
}

template std::array<Jet<6, 1>, 7> ShellElement::strains<1>(const MovedCell&, const CellShape&);
template std::array<Jet<6, 2>, 7> ShellElement::strains<2>(const MovedCell&, const CellShape&);

Mat3 ShellElement::axes(const MovedCell& moved) {
  const Vec3 along = moved.between(0, 1).normalized();
  const Vec3 normal = along.cross(moved.between(0, 2)).normalized();
  Mat3 axes;
  axes << along, normal.cross(along), normal;
  return axes;
}

}  // namespace pliant
