#include "io/measured/column_title.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "io/text_row.hpp"

namespace pliant {
namespace {

using TitleKind = ColumnTitle::Kind;

// A list of words is a string with a blank between them.
bool is_among(std::string_view word, std::string_view list, bool minds_case = false) {
  for (size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = std::min(list.find(' ', start), list.size());
    const std::string_view entry = list.substr(start, end - start);
    if (minds_case ? word == entry : equal_ignoring_case(word, entry)) return true;
  }
  return false;
}

struct TitleNoun {
  std::string_view spellings;
  TitleKind kind;
  int clarity;
};

constexpr TitleNoun kTitleNouns[] = {
    {"depth indentation penetration", TitleKind::depth, 3},
    {"displacement disp deflection travel", TitleKind::depth, 2},
    {"extension distance d h delta δ", TitleKind::depth, 1},
    {"force load", TitleKind::force, 3},
    {"f", TitleKind::force, 1},
    {"stretch lambda λ", TitleKind::stretch, 3},
    {"strain epsilon eps ε", TitleKind::strain, 2},
    {"gamma γ", TitleKind::shear_strain, 2},
    {"stress", TitleKind::stress, 2},
};

struct TitleUnit {
  std::string_view spellings;
  TitleKind kind;  // strain stands for all that have no dimension
  double to_si;
};

// \265 is the µ of Windows-1252, and \262 its ².
constexpr TitleUnit kTitleUnits[] = {
    {"m", TitleKind::depth, 1},
    {"cm", TitleKind::depth, 1e-2},
    {"mm", TitleKind::depth, 1e-3},
    {"um µm μm \265m micron microns", TitleKind::depth, 1e-6},
    {"nm", TitleKind::depth, 1e-9},
    {"in inch", TitleKind::depth, 0.0254},
    {"N", TitleKind::force, 1},
    {"kN", TitleKind::force, 1e3},
    {"cN", TitleKind::force, 1e-2},
    {"mN", TitleKind::force, 1e-3},
    {"uN µN μN \265N", TitleKind::force, 1e-6},
    {"nN", TitleKind::force, 1e-9},
    {"pN", TitleKind::force, 1e-12},
    {"gf g", TitleKind::force, 9.80665e-3},
    {"kgf kg", TitleKind::force, 9.80665},
    {"lbf lb", TitleKind::force, 4.4482216152605},
    {"Pa N/m2 N/m^2 N/m² N/m\262", TitleKind::stress, 1},
    {"kPa", TitleKind::stress, 1e3},
    {"MPa N/mm2 N/mm^2 N/mm² N/mm\262", TitleKind::stress, 1e6},
    {"GPa", TitleKind::stress, 1e9},
    {"mPa", TitleKind::stress, 1e-3},
    {"psi", TitleKind::stress, 6894.757293168},
    {"ksi", TitleKind::stress, 6894757.293168},
    {"% percent pct", TitleKind::strain, 1e-2},
    {"- 1 mm/mm m/m in/in", TitleKind::strain, 1},
};

constexpr std::string_view kNominalWords = "nominal nom engineering eng piola pk1";
constexpr std::string_view kTrueWords = "true cauchy log logarithmic hencky";
constexpr std::string_view kCompressiveWords = "compressive compression";
constexpr std::string_view kPlainAdjectives = "tensile axial normal shear biaxial uniaxial";
constexpr std::string_view kIdleWords = "ratio in x y z - σ τ sigma tau p";
constexpr std::string_view kForeignWords =
    "green lagrange lagrangian green-lagrange green-lagrangian almansi euler-almansi 2nd second "
    "pk2 2pk "
    "lateral transverse volumetric plastic";

const TitleNoun* find_title_noun(std::string_view word) {
  const auto found = std::ranges::find_if(
      kTitleNouns, [&](const TitleNoun& noun) { return is_among(word, noun.spellings); });
  return found == std::end(kTitleNouns) ? nullptr : found;
}

const TitleUnit* find_title_unit(std::string_view word) {
  for (const bool minds_case : {true, false}) {
    for (const TitleUnit& unit : kTitleUnits) {
      if (is_among(word, unit.spellings, minds_case)) return &unit;
    }
  }
  return nullptr;
}

bool is_title_adjective(std::string_view word) {
  return is_among(word, kNominalWords) || is_among(word, kTrueWords) ||
         is_among(word, kCompressiveWords) || is_among(word, kPlainAdjectives);
}

TitleKind kind_of_its_units(TitleKind kind) {
  return kind == TitleKind::stretch || kind == TitleKind::shear_strain ? TitleKind::strain : kind;
}

struct TitleWord {
  std::string text;
  bool is_in_brackets;
};

// Also parts "force/N", "strain%" and "TrueStress", but not "N/mm2" or "kPa".
std::vector<TitleWord> title_words(std::string_view title) {
  std::vector<TitleWord> words;
  std::string word;
  bool is_in_brackets = false;
  const auto end_word = [&] {
    if (!word.empty()) words.push_back({std::exchange(word, ""), is_in_brackets});
  };
  const auto follows_name = [&] {
    return find_title_noun(word) != nullptr || is_title_adjective(word);
  };
  for (const unsigned char c : title) {
    if (std::string_view(" \t_,.:()[]{}\"'").find(c) != std::string_view::npos ||
        ((c == '/' || c == '-') && (follows_name() || (c == '/' && word.empty())))) {
      end_word();
      is_in_brackets = (is_in_brackets || c == '(' || c == '[') && c != ')' && c != ']';
      continue;
    }
    const bool is_hump = std::isupper(c) != 0 && word.size() > 2 && std::islower(word.back()) != 0;
    if (word == "%" || ((c == '%' || is_hump) && follows_name())) end_word();
    word += static_cast<char>(c);
  }
  end_word();
  return words;
}

// As in "% strain". Further in, or as one letter, it may be a part of the sample's name.
double leading_unit(std::string_view word, TitleKind kind) {
  const TitleUnit* unit = find_title_unit(word);
  const bool is_clear = word == "%" || (word.size() > 1 && !equal_ignoring_case(word, "in"));
  return is_clear && unit != nullptr && unit->kind == kind_of_its_units(kind) ? unit->to_si : 1;
}

}  // namespace

ColumnTitle parse_column_title(std::string_view text) {
  ColumnTitle title{.text = std::string(text)};
  const std::vector<TitleWord> words = title_words(text);
  bool is_shear = false;
  size_t past_noun = words.size();
  for (size_t k = 0; k < words.size(); ++k) {
    const std::string& word = words[k].text;
    if (is_among(word, kNominalWords)) title.measure = StressMeasure::nominal;
    if (is_among(word, kTrueWords)) title.measure = StressMeasure::true_or_log;
    title.is_compressive |= is_among(word, kCompressiveWords);
    if (is_among(word, kForeignWords)) title.foreign = word;
    is_shear |= equal_ignoring_case(word, "shear");
    // The last noun rules, as in "indentation force", unless it is a symbol or an aside.
    const TitleNoun* noun = find_title_noun(word);
    const bool is_first = title.kind == TitleKind::other;
    if (noun == nullptr || (!is_first && (words[k].is_in_brackets || noun->clarity == 1))) continue;
    title.kind = noun->kind;
    title.clarity = noun->clarity;
    past_noun = k + 1;
  }
  if (is_shear && title.kind == TitleKind::strain) title.kind = TitleKind::shear_strain;
  if (title.kind == TitleKind::depth || title.kind == TitleKind::force) title.foreign.clear();
  if (!words.empty()) title.to_si = leading_unit(words[0].text, title.kind);
  for (size_t k = past_noun; k < words.size(); ++k) {
    const std::string& word = words[k].text;
    const TitleUnit* unit = find_title_unit(word);
    const bool is_preposition = equal_ignoring_case(word, "in") && k + 1 < words.size();
    if (unit != nullptr && unit->kind == kind_of_its_units(title.kind) && !is_preposition) {
      title.to_si = unit->to_si;
    } else if (find_title_noun(word) == nullptr && !is_title_adjective(word) &&
               !is_among(word, kIdleWords) && (words[k].is_in_brackets || word != "1")) {
      title.unknown = word;
    }
  }
  return title;
}

std::vector<std::string> titles_between_blanks(std::string_view line) {
  TextRow words;
  words.split(line, ' ');
  std::vector<std::string> titles;
  for (int k = 0; k < words.size(); ++k) {
    const std::string_view word = words.field(k);
    const bool continues = k > 0 && (word[0] == '(' || word[0] == '[' || is_unit_cell(word) ||
                                     is_title_adjective(words.field(k - 1)));
    if (!continues) titles.emplace_back();
    titles.back() += fmt::format("{}{}", continues ? " " : "", word);
  }
  return titles;
}

bool is_unit_cell(std::string_view cell) {
  const std::vector<TitleWord> words = title_words(cell);
  return words.size() == 1 && words[0].text != "1" && find_title_unit(words[0].text) != nullptr;
}

std::string known_units(ColumnTitle::Kind kind) {
  std::vector<std::string_view> names;
  for (const TitleUnit& unit : kTitleUnits) {
    if (unit.kind == kind_of_its_units(kind))
      names.push_back(unit.spellings.substr(0, unit.spellings.find(' ')));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace pliant
