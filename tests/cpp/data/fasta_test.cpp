#include "core/data/fasta.h"

#include <gtest/gtest.h>

namespace ergodic {
namespace {

using Lengths = std::vector<std::int64_t>;

TEST(Fasta, ReadsRecordsBetweenCommentsAndSpaces) {
  const FastaRecords records = read_fasta(
      "Title\n; note\n> one first\r\nAC g\n\n *-\n>\n>two\nT", 1, false);
  EXPECT_EQ(records.bad_line, 0);
  EXPECT_EQ(records.letters, "ACg*-T");
  EXPECT_EQ(records.lengths, (Lengths{5, 0, 1}));
  EXPECT_EQ(records.names, (std::vector<std::string>{"one", "", "two"}));
}

TEST(Fasta, OnlyALaterChunkMayBeginWithLetters) {
  EXPECT_EQ(read_fasta("AC\n>x\nG", 0, true).lengths, (Lengths{2, 1}));
  const FastaRecords headless = read_fasta("\nAC\n>x\nG", 0, false);
  EXPECT_EQ(headless.bad_line, 2);
  EXPECT_TRUE(headless.lengths.empty());
}

TEST(Fasta, StopsAtALineThatIsNotLetters) {
  EXPECT_EQ(read_fasta(">x\nAC\nG1\n2", 0, false).bad_line, 3);
}

}  // namespace
}  // namespace ergodic
