#include "io/poses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/error.hpp"
#include "io/splats/text_row.hpp"

namespace pliant {
namespace {

constexpr std::array<std::string_view, 8> kPoseTitles{"t", "x", "y", "z", "qw", "qx", "qy", "qz"};
constexpr int kPoseValues = kPoseTitles.size();
constexpr const char* kPoseCure = "the columns are t, x, y, z, qw, qx, qy, qz";

struct PoseColumns {
  std::array<int, kPoseValues> of_value{0, 1, 2, 3, 4, 5, 6, 7};
  int count = kPoseValues;
};

size_t pose_comment_start(std::string_view line) {
  return line.starts_with('%') ? 0 : std::min(line.find('#'), line.find("//"));
}

// Numbers with a slip among them count, so that a faulty first row is refused and not passed over.
bool is_pose_row(const TextRow& row) {
  int numbers = 0;
  for (int k = 0; k < row.size(); ++k) numbers += row.number(k).has_value();
  return numbers >= 4 || (numbers > 1 && numbers == row.size());
}

void split_pose_line(std::string_view line, TextRow& row) {
  row.split(line);
  // Words in a cell make blanks look like the separator.
  if (row.size() < kPoseValues && row.separator() == ' ' && std::ranges::count(line, ',') >= 7)
    row.split(line, ',');
}

// #REF! or #N/A, which starts no comment.
bool is_spreadsheet_error(std::string_view cell) {
  const auto is_lower = [](unsigned char c) { return std::islower(c) != 0; };
  return cell.size() > 2 && cell[0] == '#' && cell[1] >= 'A' && cell[1] <= 'Z' &&
         std::ranges::none_of(cell, is_lower);
}

// Moves to the next line that is neither empty nor a comment.
bool read_pose_row(Scanner& in, TextRow& row) {
  while (!in.unread().empty()) {
    const std::string_view line = in.rest_of_line();
    split_pose_line(line, row);
    if (row.size() >= kPoseValues && is_spreadsheet_error(row.field(0)) && is_pose_row(row))
      return true;
    split_pose_line(line.substr(0, pose_comment_start(line)), row);
    if (row.size() > 0) return true;
  }
  return false;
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

// A line above the poses, taken as their header. NumPy and trackers write theirs as a comment.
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

PoseHeader as_pose_header(std::string_view line, char separator) {
  PoseHeader header;
  line = trimmed(line);
  header.is_comment = pose_comment_start(line) == 0;
  if (header.is_comment) line.remove_prefix(line.find_first_of("#%/") + 1);
  std::string text = without_units(line.substr(0, pose_comment_start(line)));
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
std::optional<PoseHeader> find_pose_header(std::string_view above, size_t start,
                                           const TextRow& first) {
  std::optional<PoseHeader> best;
  for (size_t end = 0; start < above.size(); start = end + 1) {
    end = std::min(above.find_first_of("\r\n", start), above.size());
    PoseHeader header = as_pose_header(above.substr(start, end - start), first.separator());
    header.offset = start;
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

Pose pose_in_row(const Scanner& in, const TextRow& row, const PoseColumns& columns,
                 DecimalMarks& marks) {
  // Between blanks, a cell that is left empty would shift the others.
  const int fewest =
      row.separator() == ' ' ? columns.count : std::ranges::max(columns.of_value) + 1;
  if (row.size() < fewest || row.size() > columns.count) {
    in.fail(fmt::format("the line has {} values in place of {}", row.size(), columns.count),
            fmt::format("{}, or those of a header", kPoseCure));
  }
  std::array<double, kPoseValues> v{};
  for (int k = 0; k < kPoseValues; ++k) {
    const std::string_view field = row.field(columns.of_value[k]);
    v[k] = row.number(columns.of_value[k]).value_or(NAN);
    if (!(std::abs(v[k]) < 1e100)) {
      in.fail(fmt::format("{} is {}, which is not a finite number", kPoseTitles[k], excerpt(field)),
              "write a plain number there, or remove the line");
    }
    marks.check(in, field);
  }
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
  Scanner in(path);
  const std::string_view text = in.unread();
  in.skip_byte_order_mark();
  const size_t start = in.offset();
  TextRow row;
  do {
    if (!read_pose_row(in, row)) throw InputError(path, "the file has no poses", kPoseCure);
  } while (!is_pose_row(row));
  const auto header = find_pose_header(text.substr(0, in.last_offset()), start, row);
  const PoseColumns columns = header ? pose_columns(in, *header, row) : PoseColumns();

  std::vector<Pose> poses;
  std::map<double, size_t> offset_of_time;
  DecimalMarks marks;
  do {
    Pose& pose = poses.emplace_back(pose_in_row(in, row, columns, marks));
    if (dimension == 2) keep_in_plane(in, pose);
    const auto [earlier, is_new] = offset_of_time.emplace(pose.time, in.last_offset());
    if (!is_new) {
      in.fail(
          fmt::format("t = {} has a pose already, at {}", pose.time, in.place_of(earlier->second)),
          "keep one of them, or write the times with more digits");
    }
  } while (read_pose_row(in, row));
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
