#include "base/text.h"

#include <gtest/gtest.h>

namespace banyan {

TEST(Text, InvalidBytesBecomeReplacementCharacters) {
  EXPECT_EQ(valid_utf8("caf\xE9 au lait"), "caf\uFFFD au lait");
  EXPECT_EQ(valid_utf8("cut \xE2\x82"), "cut \uFFFD");
  EXPECT_EQ(valid_utf8("café"), "café");
}

TEST(Text, ControlCharactersAreMadeVisible) {
  EXPECT_EQ(printable("a\x1B[2Jb\r\n\tc\rd\u009B"), "a\\x1b[2Jb\n\tc\\x0dd\\x9b");
}

TEST(Text, APrefixEndsBetweenCharacters) {
  EXPECT_EQ(utf8_prefix("a€b", 3), "a");
  EXPECT_EQ(utf8_prefix("a€b", 4), "a€");
}

TEST(Text, TablesAlignByCharacters) { EXPECT_EQ(table({{"é", "1", ""}, {"abc", "2", "x"}}), "é    1\nabc  2  x\n"); }

}  // namespace banyan
