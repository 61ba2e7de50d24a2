#include "geometry/atlas/packing.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "geometry/atlas/footprint.hpp"

namespace pliant::atlas {
namespace {

using Cell = Eigen::Vector2i;

// So many charts are tried at slants too, and so many look for gaps in the whole board. The rest
// look from the row of the last one up.
constexpr size_t kLarge = 16, kThorough = 200;

// A square of cells, on which footprints are laid.
class PackingBoard {
 public:
  explicit PackingBoard(int size) : size_(size), room_(static_cast<size_t>(size) * size) {
    for (size_t cell = 0; cell < room_.size(); ++cell)
      room_[cell] = static_cast<std::int16_t>(size - cell % size);
  }

  // The lowest place in the rows from `first` to before `end`, and of those the leftmost.
  std::optional<Cell> lowest_place(const Footprint& print, int first, int end) const {
    std::vector<Footprint::Run> runs = print.runs;
    for (int y = first; y < end && y + print.height <= size_; ++y) {
      for (int x = 0; x + print.width <= size_;) {
        const int shift = shift_needed(runs, x, y);
        if (shift == 0) return Cell(x, y);
        x += shift;
      }
    }
    return std::nullopt;
  }

  void lay(const Footprint& print, const Cell& at) {
    for (const auto& [row, begin, end] : print.runs) {
      std::int16_t* room = &room_[static_cast<size_t>(at.y() + row) * size_];
      const int left = at.x() + begin;
      int x = at.x() + end, taken = x < size_ ? std::max(0, -room[x]) : 0;
      for (--x; x >= left || (x >= 0 && room[x] < 0); --x)
        room[x] = static_cast<std::int16_t>(-++taken);
      for (int free = 1; x >= 0 && room[x] > 0; --x) room[x] = static_cast<std::int16_t>(free++);
    }
  }

 private:
  // How far right the runs must move at least. One that does not fit is tried first the next time.
  int shift_needed(std::vector<Footprint::Run>& runs, int x, int y) const {
    for (Footprint::Run& run : runs) {
      const std::int16_t* room = &room_[static_cast<size_t>(y + run.row) * size_ + x + run.begin];
      if (*room >= run.end - run.begin) continue;
      std::swap(run, runs[0]);
      return *room < 0 ? -*room : *room - room[*room];
    }
    return 0;
  }

  int size_;
  // How many cells are free from each to the right, or, negative, how many are taken.
  std::vector<std::int16_t> room_;
};

class ChartPacker {
 public:
  ChartPacker(std::span<const Outline> outlines, int resolution, int margin) : outlines_(outlines) {
    // Each chart is some tens of cells wide, whatever the resolution.
    size_ = static_cast<int>(std::clamp(24 * std::sqrt(outlines.size()), 512.0, 8192.0));
    reach_ = 0.5 * margin * size_ / resolution + 1e-6;
    for (const Outline& outline : outlines) {
      boxes_.push_back(smallest_box(outline[0]));
      for (const auto& loop : outline) {
        for (Vec2 from = loop.back(); const Vec2& to : loop)
          area_ += cross(std::exchange(from, to) - loop[0], to - loop[0]) / 2;
      }
    }
    order_.resize(outlines.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater{},
                             [&](size_t k) { return boxes_[k].length * boxes_[k].width; });
  }

  // No greater one can fit.
  double scale_limit() const {
    const double room = 1 - 2 * (reach_ + 1e-6) / size_;
    return room /
           std::max(std::sqrt(area_), std::ranges::max(boxes_, {}, &SmallestBox::length).length);
  }

  // The largest charts first, each where its centre is lowest.
  std::optional<Packing> at_scale(double scale) const {
    Packing packing{scale, std::vector<Eigen::Affine2d>(order_.size())};
    PackingBoard board(size_);
    int row = 0;
    for (size_t count = 0; const size_t k : order_) {
      if (++count <= kThorough) row = 0;
      const int turns = count <= kLarge ? 16 : 4;
      auto place = best_place(board, k, scale, turns, row);
      if (!place && row > 0) place = best_place(board, k, scale, turns, 0);
      if (!place) return std::nullopt;
      const auto& [print, cell] = *place;
      board.lay(print, cell);
      row = cell.y();
      packing.motions[k] =
          Eigen::Scaling(1.0 / size_) * Eigen::Translation2d(cell.cast<double>()) * print.motion;
    }
    return packing;
  }

 private:
  // The turns start from the one that lays its smallest box along the axes.
  std::optional<std::pair<Footprint, Cell>> best_place(const PackingBoard& board, size_t k,
                                                       double scale, int turns, int row) const {
    std::optional<std::pair<Footprint, Cell>> best;
    double lowest = size_;
    Vec2 along = scale * size_ * boxes_[k].along;

    for (int turn = 0; turn < turns; ++turn) {
      Footprint print = footprint_of(
          outlines_[k], Eigen::Matrix2d{{along.x(), along.y()}, {-along.y(), along.x()}}, reach_);
      along = Eigen::Rotation2Dd(2 * std::numbers::pi / turns) * along;
      const double middle = print.mean_row();
      if (const auto cell =
              board.lowest_place(print, row, static_cast<int>(std::ceil(lowest - middle)))) {
        lowest = cell->y() + middle;
        best = {std::move(print), *cell};
      }
    }
    return best;
  }

  std::span<const Outline> outlines_;
  int size_;      // of the board
  double reach_;  // half the margin, in cells
  double area_ = 0;
  std::vector<SmallestBox> boxes_;
  std::vector<size_t> order_;
};

}  // namespace

std::optional<Packing> pack(std::span<const Outline> outlines, int resolution, int margin) {
  if (std::sqrt(outlines.size()) * (margin + 1) > resolution) return std::nullopt;
  const ChartPacker packer(outlines, resolution, margin);
  double too_large = packer.scale_limit();
  std::optional<Packing> best = packer.at_scale(too_large);
  if (best) return best;
  for (const double shrink : {0.75, 0.8, 0.7, 0.5, 0.25}) {
    best = packer.at_scale(shrink * too_large);
    if (best) break;
    too_large *= shrink;
  }
  while (best && too_large > 1.01 * best->scale) {
    const double scale = std::sqrt(best->scale * too_large);
    if (auto larger = packer.at_scale(scale)) {
      best = std::move(larger);
    } else {
      too_large = scale;
    }
  }
  // A scale may fail by bad luck where a larger one fits.
  const int patience = outlines.size() <= kThorough ? 6 : 0;
  for (int misses = 0; best && misses < patience;) {
    if (auto larger = packer.at_scale(best->scale * (1 + 0.008 * ++misses))) {
      best = std::move(larger);
      misses = 0;
    }
  }
  return best;
}

}  // namespace pliant::atlas
