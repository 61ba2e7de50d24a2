#include "algebra/multigrid/multigrid.hpp"

#include "algebra/multigrid/coarsest.hpp"
#include "algebra/multigrid/galerkin.hpp"
#include "algebra/multigrid/turns.hpp"
#include "base/heap.hpp"
#include "base/wide.hpp"

namespace pliant {

class Multigrid::Level {
 public:
  explicit Level(size_t numbers) : load(numbers), answer(numbers) {}
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  virtual ~Level() = default;

  virtual bool take(const double* /*values*/, double /*scale*/) { return true; }
  // From the load, which it uses up, to the answer.
  virtual void cycle() = 0;
  virtual void spread_answer() {}  // to the ghosts
  virtual size_t bytes_per_cycle() const { return 0; }

  std::vector<float> load, answer;     // padded, and with ghosts
  std::vector<Eigen::Matrix3f> turns;  // of the owned nodes since the set-up; may be empty
  std::unique_ptr<CoarseMatrix> own_matrix;
};

namespace {

using Level = Multigrid::Level;

template <int N>
class FactoredLevel : public Level {
 public:
  FactoredLevel(const UpperBlocks& matrix, double scale)
      : Level(size_t{kPadded<N>} * matrix.layout.size()), factor_(matrix, N, scale) {}

  bool is_definite() const { return factor_.is_definite(); }
  void cycle() override { factor_.solve(load, kPadded<N>, answer); }

 private:
  CoarsestFactor factor_;
};

template <int N, int D>
std::unique_ptr<Level> level_of(std::unique_ptr<CoarseMatrix> matrix, const LevelNodes& nodes,
                                Index finer_nodes, double scale);

// Its nodes have F unknowns, and those of the level below C.
template <int F, int C>
class SmoothedLevel : public Level {
 public:
  explicit SmoothedLevel(const UpperBlocks& matrix)
      : Level(size_t{kPadded<F>} * matrix.layout.size()),
        layout_(matrix.layout),
        smoother_(matrix),
        residual_(load.size()) {}

  // In D dimensions. None if the matrix proves not to be positive definite.
  template <int D, class Coarsen>
  static std::unique_ptr<Level> make(const UpperBlocks& matrix, double scale, Coarsen&& coarsen) {
    auto level = std::make_unique<SmoothedLevel>(matrix);
    if (!level->take(matrix.values, scale)) return nullptr;
    Coarsening coarse = coarsen(level->smoother_);
    level->prolongation_ = std::move(coarse.prolongation);
    const auto count = static_cast<Index>(coarse.nodes.positions.size());
    level->below_ = level_of<C, D>(galerkin_product<F, C>(matrix, count, level->prolongation_),
                                   coarse.nodes, matrix.layout.total(), scale);
    return level->below_ ? std::move(level) : nullptr;
  }

  bool take(const double* values, double scale) override { return smoother_.take(values, scale); }

  void cycle() override {
    smoother_.sweep_back(load, answer, residual_);
    restrict_residual();
    below_->cycle();
    below_->spread_answer();
    add_correction();
    spread_answer();
    smoother_.sweep_on(load, answer);
  }

  void spread_answer() override { update_ghosts<F>(layout_, answer); }

  size_t bytes_per_cycle() const override {
    const size_t each_way = smoother_.bytes() + prolongation_.pattern.bytes() +
                            sizeof(float) * (prolongation_.blocks.size() + 4 * load.size());
    return 2 * each_way + below_->bytes_per_cycle();
  }

 private:
  using Row = BlockRow<float, F, C>;
  using Node = Padded<float, F>;
  static constexpr size_t kWidth = kPadded<F>;

  void restrict_residual() {
    if constexpr (F <= 3) {
      for (size_t node = 0; node < turns.size(); ++node) {
        auto r = Eigen::Vector<float, F>::Map(&residual_[kWidth * node]);
        r = turns[node].template topLeftCorner<F, F>().transpose().lazyProduct(r).eval();
      }
    }
    update_ghosts<F>(layout_, residual_);
    std::ranges::fill(below_->load, 0.0F);
    run_wide([&, &p = prolongation_] {
      for (Index node = 0; node < p.pattern.rows(); ++node) {
        Row::of(p.pattern, p.blocks.data(), node)
            .template add_transposed<kAhead>(Node::at(residual_.data(), node), below_->load.data());
      }
    });
  }

  void add_correction() {
    run_wide([&, &p = prolongation_] {
      for (Index node = 0; node < layout_.owned(); ++node) {
        typename Node::Lanes sum{};
        Row::of(p.pattern, p.blocks.data(), node).add_times(below_->answer.data(), sum);
        if (F > 3 || turns.empty()) {
          Node::at(answer.data(), node) += sum;
          continue;
        }
        for (int i = 0; i < F; ++i) {
          for (int j = 0; j < F; ++j) answer[kWidth * node + i] += turns[node](i, j) * sum[j];
        }
      }
    });
  }

  const Layout& layout_;
  Smoother<F> smoother_;
  std::vector<float> residual_;
  Prolongation prolongation_;
  std::unique_ptr<Level> below_;
};

template <int N, int D>
std::unique_ptr<Level> aggregated(const UpperBlocks& matrix, const LevelNodes& nodes,
                                  double scale) {
  constexpr int kRigidMotions = D == 3 ? 6 : 3;
  return SmoothedLevel<N, kRigidMotions>::template make<D>(
      matrix, scale, [&](const Smoother<N>& smoother) {
        return aggregates_of<N, kRigidMotions>(matrix, smoother, scale, nodes);
      });
}

// Aggregates never join ranks or separate pieces, so the levels may stop shrinking.
template <int N, int D>
std::unique_ptr<Level> level_of(std::unique_ptr<CoarseMatrix> matrix, const LevelNodes& nodes,
                                Index finer_nodes, double scale) {
  constexpr int kMostFactored = 1200;  // unknowns
  const Index total = matrix->layout.total();
  std::unique_ptr<Level> level;
  if (total > kMostFactored / N && total < 0.7 * finer_nodes) {
    level = aggregated<N, D>(matrix->upper(), nodes, scale);
  } else if (auto last = std::make_unique<FactoredLevel<N>>(matrix->upper(), scale);
             last->is_definite()) {
    level = std::move(last);
  }
  matrix->values = std::vector<double>();
  if (level) level->own_matrix = std::move(matrix);
  return level;
}

template <int D>
std::unique_ptr<Level> finest_level(const UpperBlocks& matrix, const Multigrid::Mesh& mesh,
                                    double scale) {
  const LevelNodes nodes{{mesh.positions.begin(), mesh.positions.end()}, {}, mesh.held};
  if (!matrix.layout.comm().any(!mesh.parents.empty()))
    return aggregated<D, D>(matrix, nodes, scale);
  return SmoothedLevel<D, D>::template make<D>(matrix, scale, [&](const Smoother<D>& /*unused*/) {
    return corners_of<D>(matrix.layout, nodes, mesh.parents);
  });
}

// A power of two, so that scaling loses nothing.
double inverse_size(const Comm& comm, double largest) {
  largest = comm.max(largest);
  return std::isnormal(largest) ? std::ldexp(1.0, -std::ilogb(largest)) : 1;
}

}  // namespace

Multigrid::Multigrid(const UpperBlocks& matrix, const Mesh& mesh)
    : matrix_(matrix),
      dimension_(mesh.dimension),
      graph_(mesh.graph),
      made_at_(mesh.positions.begin(), mesh.positions.end()),
      turned_to_(made_at_) {
  double largest = 0;
  for (Index node = 0; node < matrix.pattern.rows(); ++node) {
    const size_t first = size_t{1} * dimension_ * dimension_ * matrix.pattern.starts[node];
    largest = std::max(largest, matrix.values[first]);
  }
  scale_ = inverse_size(matrix.layout.comm(), largest);
  finest_ = dimension_ == 3 ? finest_level<3>(matrix, mesh, scale_)
                            : finest_level<2>(matrix, mesh, scale_);
}

Multigrid::~Multigrid() = default;

std::unique_ptr<Multigrid> Multigrid::make(const UpperBlocks& matrix, const Mesh& mesh) {
  std::unique_ptr<Multigrid> multigrid(new Multigrid(matrix, mesh));
  release_heap();
  return multigrid->finest_ ? std::move(multigrid) : nullptr;
}

bool Multigrid::follow(std::span<const Vec3> positions) {
  if (has_turned(graph_, turned_to_, positions)) {
    finest_->turns = fitted_turns(graph_, dimension_, made_at_, positions);
    turned_to_.assign(positions.begin(), positions.end());
  }
  return finest_->take(matrix_.values, scale_);
}

void Multigrid::apply(const double* load, double* answer) {
  using Nodes = Eigen::Matrix<float, kPadded<3>, Eigen::Dynamic>;
  const Index owned = matrix_.layout.owned();
  const double factor = inverse_size(
      matrix_.layout.comm(), Vector::Map(load, dimension_ * owned).lpNorm<Eigen::Infinity>());
  const auto convert = [&]<int D>() {
    using Plain = Eigen::Matrix<double, D, Eigen::Dynamic>;
    Nodes::Map(finest_->load.data(), 4, owned).topRows<D>() =
        (factor * Plain::Map(load, D, owned)).template cast<float>();
    const WithoutDenormals mode;  // a sweep lets a local load fade through them
    finest_->cycle();
    Plain::Map(answer, D, owned) =
        scale_ / factor *
        Nodes::Map(finest_->answer.data(), 4, owned).topRows<D>().template cast<double>();
  };
  dimension_ == 3 ? convert.operator()<3>() : convert.operator()<2>();
}

size_t Multigrid::bytes_per_cycle() const { return finest_->bytes_per_cycle(); }

}  // namespace pliant
