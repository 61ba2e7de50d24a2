// From the nodes of a shell or a rod to F at the fibres of its sections, and back.
#include <numeric>

#include "material/stress.hpp"
#include "space/thin/section_solver.hpp"
#include "space/thin/thin_space.hpp"

namespace pliant {
namespace {

// A patch is as many cells as have a lane for each of their stations, with a batch of samples for
// each fibre. F is given in the cell's own axes, which no isotropic law can tell from the scene's.
template <class Element>
class ThinKinematics : public ThinSpace {
 public:
  ThinKinematics(const ThinNodes& cut, std::span<const Material> materials, const Options& options)
      : ThinSpace(cut, materials, options),
        materials_(materials.begin(), materials.end()),
        fibres_(cut.section.fibres),
        solver_(cut.section) {
    form_patches();
  }

  std::span<const Patch> patches() const override { return patches_; }

  void get_slopes(Index patch, ConstVectorView x, Slopes* slopes) override {
    if (is_linear()) return get_slope_changes(patch, x, slopes);
    const Run& run = move(patch, x);
    for (size_t f = 0; f < fibres_.size(); ++f) {
      slopes[f] = {};
      for (int lane = 0; const Place& station : run.stations)
        write_lane(station.slopes(fibres_[f]), lane++, slopes[f]);
    }
  }

  void get_slope_changes(Index patch, ConstVectorView d, Slopes* slopes) override {
    const Run& run = runs_[patch];
    std::fill_n(slopes, fibres_.size(), Slopes{});
    for (int lane = 0; const Posed& posed : run.cells) {
      const CellStrains change = strain_change(posed, motion_of(posed, d));
      for (int s = 0; s < kStations; ++s, ++lane) {
        for (size_t f = 0; f < fibres_.size(); ++f) {
          write_lane(run.stations[lane].derivative(fibres_[f]).lazyProduct(change.col(s)), lane,
                     slopes[f]);
        }
      }
    }
  }

  void add_forces(Index patch, const Forces* forces, VectorView gradient) override {
    const Run& run = runs_[patch];
    for (int c = 0; const Posed& posed : run.cells) {
      const CellStrains stresses = section_stresses(run, c++, forces);
      const CellShape on_shape = posed.strain_slopes.transpose().lazyProduct(stresses.reshaped());
      const Eigen::Vector<double, 18> on_nodes =
          posed.shape_slopes.transpose().lazyProduct(on_shape);
      for (int a = 0; const Index node : moved(posed).cell.nodes)
        gradient.segment<3>(3 * node) += on_nodes.segment<3>(3 * a++);
    }
  }

  void add_tangents(Index patch, const Tangents* tangents) override {
    add_curved_tangents(patch, tangents, std::vector<Forces>(fibres_.size()).data(), Hessian::exact,
                        false);
  }

  void add_curved_tangents(Index patch, const Tangents* tangents, const Forces* forces,
                           Hessian kind, bool is_elastic) override {
    Run& run = runs_[patch];
    for (int c = 0; c < std::ssize(run.cells); ++c) {
      Linearized now{run.cells[c], section_stresses(run, c, forces)};
      for (int s = 0, lane = kStations * c; s < kStations; ++s, ++lane)
        now.stiffnesses[s] = section_stiffness(run.stations[lane], lane, tangents, forces, kind);
      now.foreseen =
          is_elastic && run.last[c] ? foreseen_stresses(*run.last[c], now) : now.stresses;
      const CellHessian hessian = cell_hessian(now, kind);
      if (is_elastic) run.last[c] = now;
      const auto& at = nodes().mesh().cells[run.cells[c].number].nodes;
      for (int a = 0; a < 6; ++a) {
        for (int b = 0; b < 6; ++b) {
          if (at[a] <= at[b]) matrix().add(at[a], at[b], hessian.block<3, 3>(3 * a, 3 * b));
        }
      }
    }
  }

  std::vector<CellState> cell_states(ConstVectorView x) const override {
    return of_each_cell(x, &ThinKinematics::state_of);
  }
  std::vector<Mat3> worst_gradients(ConstVectorView x) const override {
    return of_each_cell(x, &ThinKinematics::worst_gradient);
  }

 private:
  using Place = Station<Element>;
  static constexpr int kStations = Element::kStations, kStrains = Place::kStrains;
  using CellStrains = Eigen::Matrix<double, kStrains, kStations>;
  using StrainSlopes = Eigen::Matrix<double, kStrains * kStations, 6>;
  using Square6 = Eigen::Matrix<double, 6, 6>;

  struct Posed {
    Index number;
    CellMotion u = CellMotion::Zero();
    CellShape shape = CellShape::Zero();
    ShapeSlopes shape_slopes = ShapeSlopes::Zero();
    StrainSlopes strain_slopes = StrainSlopes::Zero();  // by the shape
  };
  using SectionStiffness = Eigen::Matrix<double, kStrains, kStrains>;
  // A cell, as its last Hessian saw it.
  struct Linearized {
    Posed posed;
    CellStrains stresses, foreseen;
    std::array<SectionStiffness, kStations> stiffnesses;
  };
  // A patch, as it was last asked about.
  struct Run {
    std::vector<Posed> cells;
    std::vector<std::optional<Linearized>> last;
    std::vector<Place> stations;
    std::vector<Samples> samples;
  };

  void form_patches() {
    std::vector<Index> order(nodes().mesh().cells.size());
    std::iota(order.begin(), order.end(), 0);
    const auto kind_of = [&](Index cell) {
      return std::pair(cell >= nodes().piece.owned_cells, nodes().material_of[cell]);
    };
    std::ranges::stable_sort(order, {}, kind_of);
    for (const Index cell : order) {
      if (runs_.empty() || runs_.back().stations.size() == kLanes ||
          kind_of(runs_.back().cells[0].number) != kind_of(cell)) {
        runs_.push_back({.samples = std::vector<Samples>(fibres_.size())});
        patches_.push_back({kind_of(cell).second, !kind_of(cell).first, runs_.back().samples});
      }
      add_cell(cell, runs_.back());
      pose(runs_.back(), static_cast<int>(runs_.back().cells.size()) - 1, CellMotion::Zero());
    }
    for (Index patch = 0; patch < std::ssize(patches_); ++patch) relax(patch);
  }

  void add_cell(Index number, Run& run) const {
    const ThinCell& cell = nodes().mesh().cells[number];
    run.cells.push_back({number});
    run.last.emplace_back();
    for (int s = 0; s < kStations; ++s) {
      const size_t lane = run.stations.size();
      run.stations.push_back({cell.curvature.leftCols<Element::kAlong>()});
      for (size_t f = 0; f < fibres_.size(); ++f) {
        const Mat3 rest = run.stations.back().rest_slopes(fibres_[f]);
        const Mat3 frame = rest.inverse();
        run.samples[f].volume[lane] =
            nodes().mesh().extent(cell) / kStations * fibres_[f].weight * rest.determinant();
        for (int k = 0; k < 9; ++k) run.samples[f].frame[k / 3][k % 3][lane] = frame(k / 3, k % 3);
      }
    }
  }

  MovedCell moved(const Posed& posed) const {
    return {nodes().mesh().cells[posed.number], nodes().nodes(), posed.u};
  }

  CellMotion motion_of(const Posed& posed, ConstVectorView x) const {
    CellMotion u;
    for (int a = 0; const Index node : nodes().mesh().cells[posed.number].nodes)
      u.col(a++) = x.segment<3>(3 * node);
    return u;
  }

  void relax(Index patch) const {
    if (nodes().section.is_rigid) return;
    solver_.relax(materials_[patches_[patch].material].law, runs_[patch].samples,
                  runs_[patch].stations);
  }

  void pose(Run& run, int c, const CellMotion& u) const {
    Posed& posed = run.cells[c];
    posed.u = u;
    posed.shape = Element::shape(moved(posed));
    posed.shape_slopes = Element::shape_slopes(moved(posed));
    for (int k = 0; const auto& strain : Element::template strains<1>(moved(posed), posed.shape)) {
      run.stations[kStations * c + k / kStrains].strains[k % kStrains] = strain.change;
      posed.strain_slopes.row(k++) = strain.gradient();
    }
  }

  // Newton asks several times about one state.
  const Run& move(Index patch, ConstVectorView x) const {
    Run& run = runs_[patch];
    if (std::ranges::all_of(run.cells, [&](const Posed& p) { return p.u == motion_of(p, x); }))
      return run;
    for (int c = 0; c < std::ssize(run.cells); ++c) pose(run, c, motion_of(run.cells[c], x));
    relax(patch);
    return run;
  }

  static CellStrains strain_change(const Posed& posed, const CellMotion& d) {
    const CellShape change =
        posed.shape_slopes.lazyProduct(Eigen::Vector<double, 18>::Map(d.data()));
    CellStrains strains;
    strains.reshaped() = posed.strain_slopes.lazyProduct(change);
    return strains;
  }

  // The energy's derivatives by the strains of a cell.
  CellStrains section_stresses(const Run& run, int cell, const Forces* forces) const {
    CellStrains stresses = CellStrains::Zero();
    for (int s = 0; s < kStations; ++s) {
      const int lane = kStations * cell + s;
      for (size_t f = 0; f < fibres_.size(); ++f) {
        stresses.col(s) += run.stations[lane]
                               .derivative(fibres_[f])
                               .transpose()
                               .lazyProduct(read_lane(forces[f], lane));
      }
    }
    return stresses;
  }

  // Its second derivatives at a station, with the modes condensed out.
  SectionStiffness section_stiffness(const Place& station, int lane, const Tangents* tangents,
                                     const Forces* forces, Hessian kind) const {
    SectionStiffness stiffness = SectionStiffness::Zero();
    typename Place::Mixed mixed = Place::Mixed::Zero();
    for (size_t f = 0; f < fibres_.size(); ++f) {
      const typename Place::ByStrains slopes = station.derivative(fibres_[f]);
      const typename Place::ByStrains stiffened = read_lane(tangents[f], lane).lazyProduct(slopes);
      stiffness += slopes.transpose().lazyProduct(stiffened);
      if (kind == Hessian::exact) mixed += Place::by_both(fibres_[f], read_lane(forces[f], lane));
    }
    const SectionStiffness turned = mixed.transpose().lazyProduct(station.response);
    return stiffness + turned + turned.transpose();
  }

  // A straight step that turns a thin body stretches it, and the tension of that would stiffen the
  // next Hessian a thousandfold. So that takes the stress which the last one foresaw, as Newton's
  // method on a mixed form does. The two meet at the answer.
  static CellStrains foreseen_stresses(const Linearized& last, const Linearized& now) {
    if (now.posed.u == last.posed.u) return last.foreseen;
    const CellStrains change = strain_change(last.posed, now.posed.u - last.posed.u);
    CellStrains foreseen = last.stresses;
    for (int s = 0; s < kStations; ++s)
      foreseen.col(s) += last.stiffnesses[s].lazyProduct(change.col(s));
    // After a jump, as back to the start of a step that failed, it is of no use.
    const auto pull = [](const CellStrains& of) {
      return of.template topRows<Element::kStretches>().squaredNorm();
    };
    return pull(foreseen) < pull(now.stresses) ? foreseen : now.stresses;
  }

  CellHessian cell_hessian(const Linearized& state, Hessian kind) const {
    const MovedCell cell = moved(state.posed);
    const auto strains = Element::template strains<2>(cell, state.posed.shape);
    const StrainSlopes& by_shape = state.posed.strain_slopes;
    const CellStrains& stresses = state.foreseen;
    Square6 material = Square6::Zero(), geometric = Square6::Zero();
    for (int s = 0; s < kStations; ++s) {
      const auto rows = by_shape.template middleRows<kStrains>(kStrains * s);
      const Eigen::Matrix<double, kStrains, 6> stiffened = state.stiffnesses[s].lazyProduct(rows);
      material += rows.transpose().lazyProduct(stiffened);
    }
    for (int k = 0; const auto& strain : strains) geometric += stresses(k++) * strain.hessian();

    Square6 stiffness = material + geometric;
    if (kind != Hessian::exact) {  // in units in which lengths and angles weigh alike
      const CellShape units =
          ((material.diagonal() + geometric.diagonal().cwiseAbs()).array() + 1e-100).sqrt();
      const Square6 scales = units * units.transpose();
      // Compression could leave a cell no stiffness in bending at all, and the body a mechanism.
      const Square6 kept = 0.01 * material;
      stiffness =
          kept +
          Square6(projected((stiffness - kept).cwiseQuotient(scales), kind)).cwiseProduct(scales);
    }
    const ShapeSlopes& by_nodes = state.posed.shape_slopes;
    const ShapeSlopes stiffened = stiffness.lazyProduct(by_nodes);
    CellHessian hessian = by_nodes.transpose().lazyProduct(stiffened);
    Element::add_curvature(cell, by_shape.transpose().lazyProduct(stresses.reshaped()), kind,
                           hessian);
    return hessian;
  }

  // An owned cell, to be reported. A linear space stays at rest, and extrapolates by `further`.
  struct Shown {
    const Posed& posed;
    std::span<const Place> stations;
    int material;
    CellStrains further;
  };

  template <class Value>
  std::vector<Value> of_each_cell(ConstVectorView x,
                                  Value (ThinKinematics::*read)(const Shown&) const) const {
    std::vector<Value> values(nodes().piece.owned_cells);
    for (Index p = 0; p < std::ssize(patches_) && patches_[p].is_owned; ++p) {
      const Run& run = is_linear() ? runs_[p] : move(p, x);
      for (int c = 0; const Posed& posed : run.cells) {
        values[posed.number] = (this->*read)(
            {posed, std::span(run.stations).subspan(kStations * c++, kStations),
             patches_[p].material,
             is_linear() ? strain_change(posed, motion_of(posed, x)) : CellStrains::Zero()});
      }
    }
    return values;
  }

  CellState state_of(const Shown& shown) const {
    CellState state{Element::axes(moved(shown.posed)), Eigen::Vector4d::Zero()};
    for (int s = 0; const Place& station : shown.stations) {
      state.modes.template head<Place::kModes>() +=
          (station.modes + station.response * shown.further.col(s++)) / kStations;
    }
    return state;
  }

  Mat3 worst_gradient(const Shown& shown) const {
    const auto& [posed, stations, material, further] = shown;
    std::vector<Mat3> gradients;
    for (int s = 0; const Place& station : stations) {
      for (const Fibre& fibre : nodes().section.rim) {
        const Flat9 slopes =
            station.slopes(fibre) + station.derivative(fibre).lazyProduct(further.col(s));
        gradients.emplace_back(Mat3(slopes.data()) * station.rest_slopes(fibre).inverse());
      }
      ++s;
    }
    const std::vector<Stress> at_rim =
        stresses(gradients, std::vector(gradients.size(), material), materials_);
    size_t worst = 0;  // the first of those that are equal but for round-off
    for (size_t k = 0; k < at_rim.size(); ++k) {
      if (at_rim[k].von_mises > (1 + 1e-6) * at_rim[worst].von_mises) worst = k;
    }
    const Mat3& before = moved(posed).cell.axes;
    const Mat3 axes = Element::axes(moved(posed));
    return (axes * gradients[worst] + (is_linear() ? Mat3::Zero() : Mat3(axes - before))) *
           before.transpose();
  }

  std::vector<Material> materials_;
  std::span<const Fibre> fibres_;
  std::vector<Patch> patches_;
  mutable std::vector<Run> runs_;
  mutable SectionSolver<Element> solver_;
};

}  // namespace

std::unique_ptr<ThinSpace> ThinSpace::make(const ThinNodes& nodes,
                                           std::span<const Material> materials,
                                           const Options& options) {
  if (nodes.mesh().is_shell())
    return std::make_unique<ThinKinematics<ShellElement>>(nodes, materials, options);
  return std::make_unique<ThinKinematics<RodElement>>(nodes, materials, options);
}

}  // namespace pliant
