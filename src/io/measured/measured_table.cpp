#include "io/measured/measured_table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/error.hpp"
#include "io/table_rows.hpp"

namespace pliant {
namespace {

// What is set, and what is measured.
struct WantedColumns {
  std::array<std::vector<ColumnTitle::Kind>, 2> kinds;
  std::array<const char*, 2> names;
  const char* example;
};

std::vector<std::string> header_cells(std::string_view line, char separator) {
  if (separator == ' ') return titles_between_blanks(line);
  TextRow row;
  row.split(line, separator);
  std::vector<std::string> cells;
  for (int k = 0; k < row.size(); ++k) cells.emplace_back(row.field(k));
  return cells;
}

// The columns that suit best. Of a nominal and a true stress, the first is the one measured.
std::vector<int> best_columns(const std::vector<std::string>& cells,
                              const std::vector<ColumnTitle::Kind>& kinds) {
  std::vector<int> best;
  std::tuple<bool, int, bool> best_merit;
  for (int k = 0; k < std::ssize(cells); ++k) {
    const ColumnTitle title = parse_column_title(cells[k]);
    if (std::ranges::count(kinds, title.kind) == 0) continue;
    const std::tuple merit(title.unknown.empty(), title.clarity,
                           title.measure == StressMeasure::nominal);
    if (merit > best_merit) best.clear();
    best_merit = std::max(best_merit, merit);
    if (merit == best_merit) best.push_back(k);
  }
  return best;
}

// Reads the two columns of a table that its header names.
class MeasuredReader {
 public:
  MeasuredReader(const std::filesystem::path& path, WantedColumns wanted)
      : rows_(path, 2), wanted_(std::move(wanted)) {
    find_header();
    for (const int c : {0, 1}) choose_column(c);
    do {
      read_row();
    } while (rows_.next());
  }

  const ColumnTitle& title(int c) const { return titles_[c]; }
  MeasuredPoints& points() { return points_; }  // in the file's order

  [[noreturn]] void refuse_header(const std::string& fault, const std::string& cure) const {
    throw InputError(rows_.in().place_of(header_offset_), fault, cure);
  }
  [[noreturn]] void refuse_point(size_t k, const std::string& fault,
                                 const std::string& cure) const {
    throw InputError(rows_.in().place_of(offsets_[k]), fault, cure);
  }

 private:
  // Numbers in a title or in the notes of a machine are not yet data, as no header is above them.
  void find_header() {
    constexpr int kMostNotes = 200;
    std::optional<size_t> first_numbers;
    for (int notes = 0; notes < kMostNotes && rows_.next();) {
      if (!holds_numbers()) continue;
      if (take_header(rows_.lines_above())) return;
      first_numbers = first_numbers.value_or(rows_.in().last_offset());
      ++notes;
    }
    const Scanner& in = rows_.in();
    const std::string cure =
        fmt::format("above the rows, write titles such as {}", wanted_.example);
    if (!first_numbers) throw InputError(in.path(), "the file has no rows of numbers", cure);
    throw InputError(in.place_of(*first_numbers),
                     fmt::format("no header above this line says which column is the {}, and "
                                 "which the {}",
                                 wanted_.names[0], wanted_.names[1]),
                     cure);
  }

  // Settles on a separator, as a later row with a cell missing could suggest another.
  bool holds_numbers() {
    for (const char separator : {';', '\t', ',', ' '}) {
      rows_.split_at(separator);
      if (rows_.count_numbers() >= 2) return true;
    }
    return false;
  }

  bool take_header(const std::vector<LineAbove>& lines) {
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      for (const char separator : {rows_.row().separator(), ';', '\t', ',', ' '}) {
        cells_ = header_cells(line->is_comment ? line->text : line->whole, separator);
        if (best_columns(cells_, wanted_.kinds[0]).empty() ||
            best_columns(cells_, wanted_.kinds[1]).empty())
          continue;
        header_offset_ = line->offset;
        for (auto below = line.base(); below != lines.end(); ++below) take_units(*below);
        return true;
      }
    }
    return false;
  }

  // Between header and data there may be a row of units, but no faulty row of numbers.
  void take_units(const LineAbove& line) {
    TextRow row;
    row.split(line.whole.starts_with('#') ? line.text : line.whole, rows_.row().separator());
    bool has_unit = false;
    bool has_number = false;
    for (int k = 0; k < row.size(); ++k) {
      has_unit |= is_unit_cell(row.field(k));
      has_number |= row.number(k).has_value();
    }
    if (has_unit && row.size() <= std::ssize(cells_)) {
      for (int k = 0; k < row.size(); ++k) cells_[k] += fmt::format(" {}", row.field(k));
    } else if (has_number && !line.is_comment) {
      throw InputError(rows_.in().place_of(line.offset), "the line lacks one of its numbers",
                       "complete the line, or remove it");
    }
  }

  void choose_column(int c) {
    const std::vector<int> best = best_columns(cells_, wanted_.kinds[c]);
    if (best.size() != 1) {
      refuse_header(fmt::format("it is unclear which column is the {}", wanted_.names[c]),
                    fmt::format("keep one such column, titled as in {}", wanted_.example));
    }
    columns_[c] = best[0];
    const ColumnTitle& title = titles_[c] = parse_column_title(cells_[best[0]]);
    if (!title.unknown.empty()) {
      refuse_header(fmt::format("{} in {} is not a unit of {}", excerpt(title.unknown),
                                excerpt(title.text), wanted_.names[c]),
                    "the units are " + known_units(title.kind));
    }
  }

  void read_row() {
    const TextRow& row = rows_.row();
    const int titles = static_cast<int>(cells_.size());
    // Between blanks, a cell that is left empty would shift the others.
    const int fewest = row.separator() == ' ' ? titles : std::ranges::max(columns_) + 1;
    if (row.size() < fewest || row.size() > titles) {
      rows_.in().fail(
          fmt::format("the line has {} values, and the header {} titles", row.size(), titles),
          "give each column a value; with decimal commas, part the columns by semicolons");
    }
    auto& point = points_.emplace_back();
    for (const int c : {0, 1})
      point[c] = titles_[c].to_si * rows_.number(columns_[c], wanted_.names[c]);
    offsets_.push_back(rows_.in().last_offset());
  }

  TableRows rows_;
  WantedColumns wanted_;
  std::vector<std::string> cells_;  // of the header
  size_t header_offset_ = 0;
  std::array<int, 2> columns_{};
  std::array<ColumnTitle, 2> titles_;
  MeasuredPoints points_;
  std::vector<size_t> offsets_;
};

// Machines differ in which way they count a push.
void give_column_sign(MeasuredPoints& points, int c, double sign) {
  double sum = 0;
  for (const auto& point : points) sum += point[c];
  for (auto& point : points) point[c] *= sum * sign < 0 ? -1 : 1;
}

// The load must grow with the distance from `rest`.
void sort_and_check_points(MeasuredPoints& points, double rest, const MeasuredReader& table,
                           const std::string& cure) {
  constexpr int kFewestLoaded = 3;
  std::ranges::sort(points);
  double work = 0;
  int loaded = 0;
  for (const auto& [x, load] : points) {
    work += (x - rest) * load;
    loaded += x != rest && load != 0;
  }
  if (loaded < kFewestLoaded) {
    table.refuse_header(fmt::format("the table has {} rows under load", loaded),
                        fmt::format("a fit needs at least {}", kFewestLoaded));
  }
  if (!(work > 0)) table.refuse_header("the sample does not resist its deformation", cure);
}

StressMeasure measure_of_column(const MeasuredReader& table, int c,
                                std::optional<StressMeasure> assumed) {
  if (table.title(c).measure) return *table.title(c).measure;
  if (assumed) return *assumed;
  table.refuse_header(fmt::format("{} may be nominal or true", excerpt(table.title(c).text)),
                      "put \"nominal\" or \"true\" in the title, or give --assume nominal");
}

void convert_to_stretch(MeasuredReader& table, std::optional<StressMeasure> assumed) {
  constexpr double kLargestStretch = 30;
  const ColumnTitle& title = table.title(0);
  const bool is_strain = title.kind == ColumnTitle::Kind::strain;
  // Beside a nominal stress, nobody records a logarithmic strain without saying so.
  if (table.title(1).measure == StressMeasure::nominal && !assumed)
    assumed = StressMeasure::nominal;
  const bool is_log = is_strain && measure_of_column(table, 0, assumed) != StressMeasure::nominal;
  MeasuredPoints& points = table.points();
  if (is_strain && title.is_compressive) give_column_sign(points, 0, -1);
  double peak = 0;
  for (const auto& point : points) peak = std::max(peak, std::abs(point[1]));
  for (size_t k = 0; k < points.size(); ++k) {
    auto& [x, stress] = points[k];
    if (is_strain && x == 1 && std::abs(stress) < 0.01 * peak) {
      table.refuse_point(k, "a strain of 1 has no stress, so the column looks like a stretch",
                         "title it \"stretch\"");
    }
    x = !is_strain ? x : is_log ? std::exp(x) : 1 + x;
    if (x < 1 / kLargestStretch || x > kLargestStretch) {
      table.refuse_point(k, fmt::format("the line stands for a stretch of {:g}", x),
                         "at rest a stretch is 1 and a strain 0; a title must say if it is in %");
    }
  }
}

}  // namespace

MeasuredPoints read_force_table(const std::filesystem::path& path, double deepest) {
  using enum ColumnTitle::Kind;
  MeasuredReader table(path, {{{{depth}, {force}}}, {"depth", "force"}, "depth (mm), force (N)"});
  MeasuredPoints& points = table.points();
  give_column_sign(points, 1, 1);
  // The approach may be longer than the poke, so the largest force tells which way is in.
  const double way_in = std::ranges::max(points, {}, [](const auto& p) { return p[1]; })[0];
  for (auto& point : points) point[0] *= way_in < 0 ? -1 : 1;
  std::erase_if(
      points, [&](const auto& point) { return point[0] <= 0 || point[0] > deepest * (1 + 1e-9); });
  sort_and_check_points(points, 0, table, "count the depth from the first touch");
  return points;
}

StressTable read_stress_table(const std::filesystem::path& path, bool is_shear,
                              std::optional<StressMeasure> assumed) {
  using enum ColumnTitle::Kind;
  WantedColumns wanted{{{{stretch, strain}, {stress}}},
                       {"stretch or strain", "stress"},
                       "stretch, nominal stress (kPa)"};
  if (is_shear) wanted.kinds[0].push_back(shear_strain);
  MeasuredReader table(path, std::move(wanted));
  const ColumnTitle& first = table.title(0);
  if (is_shear && first.kind == strain) {
    table.refuse_header(fmt::format("{} may be of pure or of simple shear", excerpt(first.text)),
                        "for pure (planar) shear give the \"stretch\", and for simple shear title "
                        "it \"shear strain\"");
  }
  StressTable result{.is_simple_shear = first.kind == shear_strain};
  // Simple shear keeps the area that its stress acts on.
  if (!result.is_simple_shear) {
    result.measure = measure_of_column(table, 1, assumed);
    convert_to_stretch(table, assumed);
  }
  if (first.is_compressive || table.title(1).is_compressive)
    give_column_sign(table.points(), 1, -1);
  result.points = table.points();
  sort_and_check_points(result.points, result.is_simple_shear ? 0 : 1, table,
                        "at rest a stretch is 1 and a strain 0, and compression has a negative "
                        "stress or the word \"compressive\" in its title");
  return result;
}

}  // namespace pliant
