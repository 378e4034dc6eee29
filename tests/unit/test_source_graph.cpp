#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "tests/unit/linked_tree.h"

namespace testsift {
namespace {

const Texts samples = {
    {"a.py",
     R"~(from ..a import (b, *); import_module(f".{x}", "a"); run("-m a; import a, ", "*"))~"},
    {"a.test.ts",
     R"~(/** @jest-environment */ import "node:"; require(`../../${a}.{`); import("@/"))~"},
    {"jest.config.js", R"~(a = {alias: [{}, 1], moduleNameMapper: {"(.*)": ["$"]}, setupFiles})~"},
    {"a.vue", R"(<script src="../${">import a from "#/!?")"},
    {"package.json", R"({"exports": {"./*": ["*"]}, /* a */ "imports": {"/": "\"/"},} // b)"},
    {"a.go", "package a\nimport \"../..\"\n//go:embed all: \"[\" `*\n// #include \""},
    {"go.mod", "module \"a\"\nreplace (\n=> ../..\n)"},
    {"a_spec.rb", R"(require File.expand_path("#{}", __FILE__); Dir["*/{"]; load x; has_one :s)"},
    {"A.java", R"(package a.; import static .*; """ a.B$ """ '\'' Class.forName( /* a)"},
    {"a.rs", R"~(} #[path = ""] mod r#a { mod b; } include_dir!(concat!("$", ")")))~"},
    {"Cargo.toml", "target = 1\n[dependencies]\na = { package = 1 }"},
    {"a.c", "#include \"\"\n#include </>\n#include A(\"\n#embed"}};

bool is_well_formed(const ImportGraph& graph) {
  for (NodeId node = 0; node < graph.links.size(); ++node) {
    const std::vector<NodeId>& targets = graph.links[node].targets;
    if (std::ranges::adjacent_find(targets, std::greater_equal()) != targets.end() ||
        std::ranges::count(targets, node) > 0 ||
        (!targets.empty() && targets.back() >= graph.links.size())) {
      return false;
    }
  }
  return graph.links.size() == samples.size() + graph.hub_names.size();
}

}  // namespace

TEST(LinkImports, OddTextCutShortAnywhereGivesAWellFormedGraph) {
  for (size_t size = 0; size < 100; ++size) {
    Texts cut = samples;
    for (auto& [path, text] : cut) text.resize(std::min(size, text.size()));
    EXPECT_TRUE(is_well_formed(LinkedTree(cut).graph)) << size;
  }
}

TEST(LinkImports, AGroupThatManyFilesImportSharesOneHub) {
  Texts texts;
  for (char name = 'a'; name <= 'z'; ++name) {
    texts[std::string("plugins/") + name + ".py"] = "import_module('plugins.' + name)";
  }
  const LinkedTree tree(texts);
  EXPECT_EQ(tree.graph.hub_names, std::vector<std::string>{"modules plugins/*"});
  EXPECT_EQ(tree.links("plugins/a.py").targets.size(), 1);
  EXPECT_EQ(tree.imported_by("plugins/a.py").size(), texts.size() - 1);
}

}  // namespace testsift
