#include "io/poses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/error.hpp"
#include "io/table_rows.hpp"

namespace pliant {
namespace {

constexpr std::array<std::string_view, 8> kPoseTitles{"t", "x", "y", "z", "qw", "qx", "qy", "qz"};
constexpr int kPoseValues = kPoseTitles.size();
constexpr const char* kPoseCure = "the columns are t, x, y, z, qw, qx, qy, qz";

struct PoseColumns {
  std::array<int, kPoseValues> of_value{0, 1, 2, 3, 4, 5, 6, 7};
  int count = kPoseValues;
};

// Numbers with a slip among them count, so that a faulty first row is refused and not passed over.
bool is_pose_row(const TableRows& rows) {
  const int numbers = rows.count_numbers();
  return numbers >= 4 || (numbers > 1 && numbers == rows.row().size());
}

// Which of `kPoseTitles` it stands for.
std::optional<int> titled_pose_value(std::string_view title) {
  std::string word;
  for (const unsigned char c : title) {
    if (std::isalnum(c) != 0) word += static_cast<char>(std::tolower(c));
  }
  if (word == "t" || word == "time" || word == "times" || word == "timestamp") return 0;
  if (word.empty() || word.back() < 'w') return std::nullopt;
  const int axis = word.back() - 'w';
  word.pop_back();
  for (const char* shift : {"", "t", "p", "pos", "position"}) {
    if (word == shift && axis > 0) return axis;
  }
  for (const char* turn : {"q", "quat", "quaternion", "orientation"}) {
    if (word == turn) return 4 + axis;
  }
  return std::nullopt;
}

// A line above the poses, taken as their header.
struct PoseHeader {
  std::vector<std::pair<int, int>> titles;  // a value, and its column
  int size = 0;
  bool is_comment = false;
  size_t offset = 0;
};

std::string without_units(std::string_view line) {
  std::string bare;
  bool is_in_brackets = false;
  for (const char c : line) {
    is_in_brackets |= c == '(' || c == '[';
    if (!is_in_brackets) bare += c;
    is_in_brackets &= c != ')' && c != ']';
  }
  return bare;
}

PoseHeader as_pose_header(const LineAbove& line, char separator) {
  PoseHeader header{.is_comment = line.is_comment, .offset = line.offset};
  std::string text = without_units(line.text);
  if (header.is_comment) text.erase(0, text.find(':') + 1);  // as in "# columns: t x y z"
  TextRow row;
  row.split(text, separator);
  if (row.size() < 4) row.split(text);
  header.size = row.size();
  for (int k = 0; k < row.size(); ++k) {
    if (const auto value = titled_pose_value(row.field(k))) header.titles.emplace_back(*value, k);
  }
  return header;
}

// The line with the most titles, of those that are more than remarks.
std::optional<PoseHeader> find_pose_header(const TableRows& rows) {
  const TextRow& first = rows.row();
  std::optional<PoseHeader> best;
  for (const LineAbove& line : rows.lines_above()) {
    const PoseHeader header = as_pose_header(line, first.separator());
    const bool is_header = header.is_comment
                               ? header.titles.size() >= 6
                               : header.titles.size() >= 3 || header.size == first.size();
    if (is_header && (!best || header.titles.size() >= best->titles.size())) best = header;
  }
  return best;
}

PoseColumns pose_columns(const Scanner& in, const PoseHeader& header, const TextRow& first) {
  const bool has_other_words = header.is_comment && first.size() == kPoseValues;
  PoseColumns columns{.count = has_other_words ? kPoseValues : header.size};
  for (int value = 0; value < kPoseValues; ++value) {
    const auto count = std::ranges::count(header.titles, value, &std::pair<int, int>::first);
    if (count == 1) continue;
    throw InputError(in.place_of(header.offset),
                     fmt::format("the header has {} column '{}'",
                                 count == 0 ? "no" : "more than one", kPoseTitles[value]),
                     fmt::format("{}, in any order", kPoseCure));
  }
  for (int k = 0; k < kPoseValues; ++k)
    columns.of_value[header.titles[k].first] = has_other_words ? k : header.titles[k].second;
  return columns;
}

Pose pose_in_row(TableRows& rows, const PoseColumns& columns) {
  const Scanner& in = rows.in();
  const TextRow& row = rows.row();
  // Between blanks, a cell that is left empty would shift the others.
  const int fewest =
      row.separator() == ' ' ? columns.count : std::ranges::max(columns.of_value) + 1;
  if (row.size() < fewest || row.size() > columns.count) {
    in.fail(fmt::format("the line has {} values in place of {}", row.size(), columns.count),
            fmt::format("{}, or those of a header", kPoseCure));
  }
  std::array<double, kPoseValues> v{};
  for (int k = 0; k < kPoseValues; ++k) v[k] = rows.number(columns.of_value[k], kPoseTitles[k]);
  const Eigen::Quaterniond turn(v[4], v[5], v[6], v[7]);
  if (std::abs(turn.norm() - 1) > 0.1) {
    in.fail(fmt::format("the quaternion has length {:.3g}, and not 1", turn.norm()),
            "qw, qx, qy, qz = 1, 0, 0, 0 is no turn; angles must be converted");
  }
  return {v[0], {v[1], v[2], v[3]}, turn.normalized()};
}

void keep_in_plane(const Scanner& in, Pose& pose) {
  if (std::abs(pose.shift.z()) > 1e-9 * std::max(1.0, pose.shift.norm()) ||
      std::hypot(pose.turn.x(), pose.turn.y()) > 1e-6) {
    in.fail("the pose leaves the plane of the 2D bodies", "z, qx and qy must be 0");
  }
  pose.shift.z() = 0;
  pose.turn = Eigen::Quaterniond(pose.turn.w(), 0, 0, pose.turn.z()).normalized();
}

}  // namespace

std::vector<Pose> read_poses(const std::filesystem::path& path, int dimension) {
  TableRows rows(path, kPoseValues);
  const Scanner& in = rows.in();
  do {
    if (!rows.next()) throw InputError(path, "the file has no poses", kPoseCure);
  } while (!is_pose_row(rows));
  const auto header = find_pose_header(rows);
  const PoseColumns columns = header ? pose_columns(in, *header, rows.row()) : PoseColumns();

  std::vector<Pose> poses;
  std::map<double, size_t> offset_of_time;
  do {
    Pose& pose = poses.emplace_back(pose_in_row(rows, columns));
    if (dimension == 2) keep_in_plane(in, pose);
    const auto [earlier, is_new] = offset_of_time.emplace(pose.time, in.last_offset());
    if (!is_new) {
      in.fail(
          fmt::format("t = {} has a pose already, at {}", pose.time, in.place_of(earlier->second)),
          "keep one of them, or write the times with more digits");
    }
  } while (rows.next());
  std::ranges::sort(poses, {}, &Pose::time);
  return poses;
}

Eigen::Isometry3d pose_at(std::span<const Pose> poses, double time) {
  const auto next = std::ranges::upper_bound(poses, time, {}, &Pose::time);
  Pose pose = next == poses.begin() ? *next : *std::prev(next);
  if (next != poses.begin() && next != poses.end()) {
    const double share = (time - pose.time) / (next->time - pose.time);
    pose.shift += share * (next->shift - pose.shift);
    pose.turn = pose.turn.slerp(share, next->turn).normalized();
  }
  return Eigen::Translation3d(pose.shift) * pose.turn;
}

}  // namespace pliant
