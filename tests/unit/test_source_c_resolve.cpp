#include <gtest/gtest.h>

#include "tests/unit/linked_tree.h"

namespace testsift {

TEST(CImports, Includes) {
  expect_imports({{"src/util.h", ""},
                  {"other/util.h", ""},
                  {"include/shop/cart.h", ""},
                  {"config.h.in", ""},
                  {"README.md", ""}},
                 "src/a.c",
                 {{"#include \"util.h\"", {"src/util.h"}},
                  {"#include <util.h>", {"src/util.h", "other/util.h"}},
                  {"#if 0\r\n  #  include<shop/cart.h>\r\n#endif", {"include/shop/cart.h"}},
                  {"#include \"../other/util.h\" // why", {"other/util.h"}},
                  {"#include \"config.h\"", {"config.h.in"}},
                  {"#include <stdio.h>\n#include \"gtest/gtest.h\"", {}},
                  {"fopen(\"README.md\", \"r\");", {"README.md"}},
                  {"#include \"shop/made.h\"", {}, "shop/made.h"},
                  {"#include BACKEND(x)", {}, "BACKEND"}});
}

TEST(CImports, AHeaderStandsForItsNamesakeSource) {
  const LinkedTree tree({{"include/tax.h", ""}, {"src/tax.c", ""}, {"src/cart.c", ""}});
  EXPECT_EQ(tree.imported_by("include/tax.h"), Paths{"src/tax.c"});
}

}  // namespace testsift
