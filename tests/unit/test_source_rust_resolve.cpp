#include <gtest/gtest.h>

#include "tests/unit/linked_tree.h"

namespace testsift {

TEST(RustImports, ModulesAndIncludes) {
  expect_imports(
      {{"a.rs", ""},
       {"b/mod.rs", ""},
       {"x/inner/c.rs", ""},
       {"sys/unix.rs", ""},
       {"data/t.csv", ""}},
      "x.rs",
      {{"mod a; pub(crate) mod b;", {"a.rs", "b/mod.rs"}},
       {"mod inner { fn f() {} mod c; } mod a;", {"x/inner/c.rs", "a.rs"}},
       {"#[path = \"sys/unix.rs\"] mod os;", {"sys/unix.rs"}},
       {"#[cfg_attr(unix, path = \"sys/unix.rs\")] mod a;", {"sys/unix.rs", "a.rs"}},
       {"cfg_if! { if #[cfg(unix)] { mod a; } }", {"a.rs"}},
       {"const T: &str = include_str!(r\"data/t.csv\");", {"data/t.csv"}},
       {"include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data/t.csv\"));", {"data/t.csv"}},
       {"// mod a;\nuse std::io;", {}},
       {"mod gone;", {}, "gone"}});
}

TEST(RustImports, CratesOfAWorkspace) {
  const LinkedTree tree(
      {{"Cargo.toml", "[workspace.dependencies]\nlevy = { path = 'tax', package = 'shop-tax' }"},
       {"tax/Cargo.toml", "[package]\nname = 'shop-tax'"},
       {"tax/build.rs", ""},
       {"tax/src/lib.rs", ""},
       {"tax/tests/own.rs", ""},
       {"check/Cargo.toml", "[package]\nname = 'check'"},
       {"check/src/lib.rs", ""},
       {"cart/Cargo.toml",
        "[package]\nname = 'cart'\n[target.'cfg(unix)'.dependencies]\nlevy.workspace = true\n"
        "[dev-dependencies]\ncheck = { path = '../check' }"},
       {"cart/src/lib.rs", "mod item;"},
       {"cart/src/item.rs", ""},
       {"cart/src/main.rs", ""},
       {"cart/tests/a.rs", "mod common;"},
       {"cart/tests/b.rs", "mod common;"},
       {"cart/tests/common/mod.rs", ""}});
  EXPECT_EQ(tree.reached_from("cart/src/item.rs"),
            (Paths{"cart/src/lib.rs", "tax/build.rs", "tax/src/lib.rs"}));
  EXPECT_EQ(
      tree.reached_from("cart/tests/a.rs"),
      (Paths{"cart/src/lib.rs", "cart/src/item.rs", "cart/src/main.rs", "cart/tests/common/mod.rs",
             "check/src/lib.rs", "tax/build.rs", "tax/src/lib.rs"}));
}

TEST(RustImports, AnUnreadableManifestLeavesItsFilesUnresolved) {
  expect_imports({{"Cargo.toml", "[package"}}, "src/lib.rs", {{"", {}, "Cargo.toml"}});
}

}  // namespace testsift
