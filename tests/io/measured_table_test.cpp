#include "io/measured/measured_table.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace pliant {
namespace {

void expect_measured(const MeasuredPoints& read, const MeasuredPoints& wanted,
                     const std::string& text) {
  ASSERT_EQ(read.size(), wanted.size()) << text;
  for (size_t k = 0; k < 2 * read.size(); ++k)
    EXPECT_NEAR(read[k / 2][k % 2], wanted[k / 2][k % 2], 1e-9 * std::abs(wanted[k / 2][k % 2]))
        << text;
}

TEST(ForceTable, IsTheSameHoweverItWasSaved) {
  const test::Scratch folder;
  for (const std::string text : {
           "depth,force\n0.0005,0.25\n0.001,1.5\n0.002,4\n",
           "\uFEFFDepth (mm);Force (N)\r\n0,5;0,25\r\n1;1,5\r\n2;4\r\n",
           "Silicone 20, run 3\n\nforce [mN]\tdepth [mm]\n4000\t2\n\n250\t0,5\n1500\t1\n\t\n",
           "Sample;7;2024\n;;\nTime;Displacement;Load\ns;mm;N\n1;0.5;0.25\n;;\n2;1;1.5\n3;2;4\n",
           "depth,force\n# mm N\n0.5,0.25\n1,1.5\n2,4\n",
           "depth,force\nmm,N,at rest\n0.5,0.25\n1,1.5\n2,4\n",
           "depth (mm),force (N)\nSample A,Sample A\n0.5,0.25\n1,1.5\n2,4\n",
           "mm depth;5 kN load\n0,500;0,250\n1,000;1,500\n2,000;4,000\n",
           "# depth_um force_N\n500 0.25\n1e3 1.5\n2000 4",
           "\"Depth, mm\",\"Force, N\"\r\"0,5\",\"0,25\"\r\"1\",\"1,5\"\r\"2\",\"4\"\r",
           "Travel (mm),Load (N)\n3,0\n0,0\n-0.5,-0.25\n-1,-1.5\n-2,-4\n",
           "depth (µm),force/kN,note\n500,2.5e-4,first try\n1000,1.5e-3,\n2000,4e-3\n",
       }) {
    expect_measured(read_force_table(folder.write("t.csv", text)),
                    {{5e-4, 0.25}, {1e-3, 1.5}, {2e-3, 4}}, text);
  }
}

TEST(ForceTable, NamesTheLineThatIsInDoubt) {
  const test::Scratch folder;
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"1,2\n2,3\n3,5\n", "t.csv:1: no header"},
           {"depth,force\n0,5,0,25\n1,0,1,5\n", "t.csv:2: the line has 4 values"},
           {"depth;force\n0.5;800\n1.0;1,500\n", "t.csv:3: '1,500' is ambiguous"},
           {"depth,force\n1,2\n2,#N/A\n3,4\n", "t.csv:3:"},
           {"depth,force\n1,\n2,3\n3,4\n4,5\n", "t.csv:2: the line lacks"},
           {"depth,force\n1,2\n2,nan\n", "t.csv:3: force is 'nan'"},
           {"run 1\ndepth (mm),force (stone)\n1,2\n", "t.csv:2: 'stone'"},
           {"depth,force\nmil,oz\n1,2\n2,3\n3,5\n", "t.csv:1: 'mil'"},
           {"depth\tforce\n1\t400\n2\t1,100\n3\t2,500\n", "t.csv:3: the force may have three"},
           {"depth;force\n500;1\n1.000;3\n1.500;6\n", "t.csv:3: the depth may have three"},
           {"depth,force,force\n1,2,3\n", "t.csv:1: it is unclear which column is the force"},
           {"depth,force\n0,0\n1,2\n", "t.csv:1: the table has 1 rows under load"},
       }) {
    EXPECT_THAT(test::refusal([&] { read_force_table(folder.write("t.csv", text)); }),
                testing::HasSubstr(message));
  }
}

TEST(StressTable, GivesStretchAndPascals) {
  const test::Scratch folder;
  for (const std::string text : {
           "stretch,nominal stress\n0.5,-3500\n0.75,-1000\n0.9,-300\n",
           "Engineering strain (%);Engineering stress (kPa)\n-10;-0,3\n-25;-1\n-50;-3,5\n",
           "kPa nominal stress,% strain\n-0.3,-10\n-1,-25\n-3.5,-50\n",
           "Percent strain,Nominal stress σ (kPa)\n-10,-0.3\n-25,-1\n-50,-3.5\n",
           "% strain nominal_stress\n-.1 -300\n-.25 -1000\n-.5 -3500\n",
           "Lateral strain,Axial strain,Nominal stress\n0,-.1,-300\n0,-.25,-1000\n0,-.5,-3500\n",
           "Compressive strain (mm/mm),Compressive nominal stress "
           "(MPa)\n.1,3e-4\n.25,1e-3\n.5,35e-4\n",
           "TrueStress,NominalStress,log "
           "strain\n0,-3500,-0.69314718056\n0,-1000,-0.28768207245\n0,-300,-0.10536051566\n",
       }) {
    const StressTable table = read_stress_table(folder.write("t.csv", text), false, {});
    EXPECT_EQ(table.measure, StressMeasure::nominal);
    expect_measured(table.points, {{0.5, -3500}, {0.75, -1000}, {0.9, -300}}, text);
  }
}

TEST(StressTable, DoesNotGuessWhatItsColumnsMean) {
  const test::Scratch folder;
  const auto refusal_of = [&](const std::string& text, bool is_shear = false) {
    return test::refusal([&] { read_stress_table(folder.write("t.csv", text), is_shear, {}); });
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal_of("stretch,stress\n1.1,1\n1.2,2\n1.3,3\n"),
              HasSubstr("t.csv:1: 'stress' may be nominal or true"));
  EXPECT_THAT(refusal_of("stretch,nominal stress\n,bar\n1.1,1\n1.2,2\n1.3,3\n"),
              HasSubstr("t.csv:1: 'bar'"));
  EXPECT_THAT(refusal_of("% strain,nominal stress\n5,1\n10,2\n15,3\n"),
              HasSubstr("t.csv:1: the % may"));
  EXPECT_THAT(refusal_of("Green strain,nominal stress\n.1,1\n.2,2\n.3,3\n"),
              HasSubstr("t.csv:1: 'Green strain' is not a"));
  EXPECT_THAT(refusal_of("stretch,2nd Piola stress\n1.1,1\n1.2,2\n1.3,3\n"),
              HasSubstr("t.csv:1: '2nd Piola stress' is not a"));
  EXPECT_THAT(refusal_of("strain,nominal stress\n1,0\n1.2,2\n1.3,3\n"),
              HasSubstr("t.csv:2: a strain of 1"));
  EXPECT_THAT(refusal_of("strain,nominal stress\n10,1\n20,2\n50,3\n"), HasSubstr("t.csv:4:"));
  EXPECT_THAT(refusal_of("stretch,nominal stress\n.1,1\n.2,2\n.3,3\n"),
              HasSubstr("does not resist"));
  EXPECT_THAT(refusal_of("strain,nominal stress\n.1,1\n.2,2\n.3,3\n", true),
              HasSubstr("pure or of simple shear"));
}

}  // namespace
}  // namespace pliant
