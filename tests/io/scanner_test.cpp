#include "io/scanner.hpp"

#include "support/formats.hpp"

namespace pliant {
namespace {

using testing::HasSubstr;

TEST(Scanner, ReadsNumbersAsProgramsOfAllAgesWriteThem) {
  Scanner in(
      test::Scratch().write("n", "+1.5\t-2.D+2 .5d-1 # 9 9\r1E3 0.25-100 1,500 2,5 +7 4.0e0"));
  for (const double value : {1.5, -200.0, 0.05, 1000.0, 0.25e-100, 1.5, 2.5})
    EXPECT_EQ(in.real(), value);
  EXPECT_EQ(in.integer(), 7);
  EXPECT_EQ(in.integer(), 4);
  EXPECT_FALSE(in.has_word());
}

TEST(Scanner, NamesTheLineOfWhatIsNotANumber) {
  Scanner in(test::Scratch().write("n", "1\r\n\r\n2,5,6\n2.5"));
  in.real();
  EXPECT_THAT(test::refusal([&] { in.real(); }), HasSubstr("n:3: '2,5,6' is not a number"));
  EXPECT_THAT(test::refusal([&] { in.integer(); }), HasSubstr("n:4: expected a whole number"));
  EXPECT_THAT(test::refusal([&] { in.real(); }), HasSubstr("ends too early"));
}

TEST(Scanner, DoesNotGuessAtACommaThatMayGroupThousands) {
  Scanner in(test::Scratch().write("n", "1,500 12,250"));
  EXPECT_THAT(test::refusal([&] { in.real(); }), HasSubstr("n:1: '1,500' may have three decimals"));
}

TEST(Scanner, NamesASpaceThatCannotBeSeen) {
  Scanner in(test::Scratch().write("n", "1\u00A02"));
  EXPECT_THAT(test::refusal([&] { in.real(); }), HasSubstr("no-break space"));
}

TEST(Scanner, RefusesEmptyFilesAndUtf16) {
  const test::Scratch scratch;
  EXPECT_THAT(test::refusal([&] { Scanner(scratch.write("a", "")).word(); }), HasSubstr("empty"));
  EXPECT_THAT(test::refusal([&] { Scanner(scratch.write("b", "\xFF\xFEv")).word(); }),
              HasSubstr("UTF-16"));
}

}  // namespace
}  // namespace pliant
