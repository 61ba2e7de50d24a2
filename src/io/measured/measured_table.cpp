#include "io/measured/measured_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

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
    const std::tuple merit(title.unknown.empty() && title.foreign.empty(), title.clarity,
                           title.measure == StressMeasure::nominal);
    if (merit > best_merit) best.clear();
    best_merit = std::max(best_merit, merit);
    if (merit == best_merit) best.push_back(k);
  }
  return best;
}

bool has_bracket(std::string_view title) { return title.find_first_of("([") != title.npos; }

int count_unit_cells(const TextRow& row) {
  int units = 0;
  for (int k = 0; k < row.size(); ++k) units += is_unit_cell(row.field(k));
  return units;
}

// Notices a column such as 500 and 1,500, whose mark may group thousands.
class ThousandsWatch {
 public:
  void see(int c, std::string_view number, size_t row) {
    if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
    const size_t mark = number.find_first_not_of("0123456789");
    if (mark == number.npos) {
      has_bare_hundreds_[c] |= number.size() == 3;
      is_settled_ |= number.size() > 3;
    } else if (mark >= 1 && mark <= 3 && number[0] != '0' && number.size() == mark + 4 &&
               number.find_first_not_of("0123456789", mark + 1) == number.npos) {
      first_grouped_[c] = first_grouped_[c].value_or(row);
    } else {
      is_settled_ = true;
    }
  }

  std::optional<size_t> row_in_doubt(int c) const {
    return has_bare_hundreds_[c] && !is_settled_ ? first_grouped_[c] : std::nullopt;
  }

 private:
  std::array<bool, 2> has_bare_hundreds_{};
  std::array<std::optional<size_t>, 2> first_grouped_;
  bool is_settled_ = false;  // by a number such as 0,5 or 1500
};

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
    for (const int c : {0, 1}) refuse_doubtful_scale(c);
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
    size_t searched = 0;  // lines, from the top
    for (int notes = 0; notes < kMostNotes && rows_.next();) {
      if (!holds_numbers()) continue;
      const std::vector<LineAbove> lines = rows_.lines_above();
      if (take_header(std::span(lines).subspan(searched))) return;
      searched = lines.size();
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

  bool take_header(std::span<const LineAbove> lines) {
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
      for (const char separator : {rows_.row().separator(), ';', '\t', ',', ' '}) {
        cells_ = header_cells(line->is_comment ? line->text : line->whole, separator);
        if (best_columns(cells_, wanted_.kinds[0]).empty() ||
            best_columns(cells_, wanted_.kinds[1]).empty())
          continue;
        header_offset_ = line->offset;
        starts_with_percent_ = trimmed(line->whole).starts_with('%');
        for (auto below = line.base(); below != lines.end(); ++below)
          take_units(*below, below == line.base());
        return true;
      }
    }
    return false;
  }

  // Between header and data there may be a row of units, but no faulty row of numbers.
  void take_units(const LineAbove& line, bool follows_header) {
    const std::string_view text = line.whole.starts_with('#') ? line.text : line.whole;
    TextRow row;
    row.split(text, ' ');
    if (row.size() != std::ssize(cells_) || count_unit_cells(row) < row.size())
      row.split(text, rows_.row().separator());
    const bool has_unit =
        count_unit_cells(row) > 0 && (!line.is_comment || row.size() <= std::ssize(cells_));
    if (!has_unit && line.is_comment) return;
    for (int k = 0; k < row.size(); ++k) {
      if (!has_unit && row.number(k)) {
        throw InputError(rows_.in().place_of(line.offset), "the line lacks one of its numbers",
                         "complete the line, or remove it");
      }
      if (k >= std::ssize(cells_)) continue;
      // Units that are all unknown must not pass for a note.
      if (has_unit || (follows_header && row.size() > 1 && !has_bracket(cells_[k])))
        cells_[k] += fmt::format(" {}", row.field(k));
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
    if (!title.foreign.empty()) {
      refuse_header(
          fmt::format("{} is not a {} that a fit can use", excerpt(title.text), wanted_.names[c]),
          fmt::format("give the nominal or the true one, along the load; or if {} only names the "
                      "sample, remove that word",
                      excerpt(title.foreign)));
    }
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
    for (const int c : {0, 1}) {
      point[c] = titles_[c].to_si * rows_.number(columns_[c], wanted_.names[c]);
      thousands_.see(c, row.field(columns_[c]), offsets_.size());
    }
    offsets_.push_back(rows_.in().last_offset());
  }

  void refuse_doubtful_scale(int c) const {
    if (const auto row = thousands_.row_in_doubt(c)) {
      refuse_point(*row,
                   fmt::format("the {} may have three decimals, or a mark between thousands",
                               wanted_.names[c]),
                   "do not group thousands, or give all its numbers decimals");
    }
    const ColumnTitle& title = titles_[c];
    const bool is_strain =
        title.kind == ColumnTitle::Kind::strain || title.kind == ColumnTitle::Kind::shear_strain;
    if (starts_with_percent_ && columns_[c] == 0 && is_strain && title.to_si == 1 &&
        !has_bracket(title.text) &&
        std::ranges::any_of(points_, [&](const auto& point) { return std::abs(point[c]) > 1; })) {
      refuse_header("the % may start a comment, or be the strain's unit",
                    "write \"strain (%)\" or \"strain (-)\"");
    }
  }

  TableRows rows_;
  WantedColumns wanted_;
  std::vector<std::string> cells_;  // of the header
  size_t header_offset_ = 0;
  bool starts_with_percent_ = false;
  ThousandsWatch thousands_;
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
