#include <gtest/gtest.h>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "tests/unit/linked_tree.h"

namespace testsift {
namespace {

const Texts shop = {
    {"go.mod",
     "module example.com/shop // ours\n\ngo 1.20\n\nrequire example.com/shop/v2 v2.0.0\n"
     "replace (\n\tother.org/fork v1.0.0 => ./fork\n)\n"},
    {"fork/go.mod", "module example.com/fork\n"},
    {"fork/fork.go", "package fork\n"},
    {"tax/tax.go", "package tax\n"},
    {"tax/fast.s", ""},
    {"tax/tax_test.go", "package tax\nimport _ \"example.com/shop/check\"\n"},
    {"tax/gen.go", "//go:build ignore\n\npackage main\nimport _ \"example.com/shop/check\"\n"},
    {"tax/testdata/in/a.json", ""},
    {"check/check.go", "package check\n"},
    {"cart/static/css/a.css", ""},
    {"cart/a b.html", ""},
    {"vendor/third.org/lib/lib.go", "package lib\n"}};

std::map<std::string, Paths> compiled_by_tests(const Texts& texts, std::string_view folder) {
  const ScratchFolder repository;
  for (const auto& [path, text] : texts) {
    fs::create_directories((repository.path() / path).parent_path());
    write_file(repository.path() / path, text);
  }
  LinkedTree tree(texts);
  std::map<std::string, Paths> compiled;
  for (const GoPackage& package :
       link_go_packages(repository.path(), folder, tree.source_tree(), tree.graph)) {
    compiled[package.folder] = tree.follow(package.test_binary, true);
  }
  return compiled;
}

}  // namespace

TEST(GoImports, PathsAndEmbeddedFiles) {
  expect_imports(shop, "cart/cart.go",
                 {{"package cart\nimport \"example.com/shop/tax\"", {"tax/tax.go", "tax/fast.s"}},
                  {"package cart\nimport (\n\"fmt\"\nf `other.org/fork`\n)", {"fork/fork.go"}},
                  {"package cart\nimport \"third.org/lib\"", {"vendor/third.org/lib/lib.go"}},
                  {"package cart\nimport \"example.com/shop/v2/tax\"", {}},
                  {"package cart\nimport \"example.com/shop/gone\"", {}, "example.com/shop/gone"},
                  {"package cart\n//go:embed all:static \"a b.html\"\nvar f embed.FS",
                   {"cart/static/css/a.css", "cart/a b.html"}},
                  {"package cart\n//go:embed *.html\nvar f embed.FS", {"cart/a b.html"}}});
}

TEST(GoImports, TestFilesSeeTheirPackageButItsImportersDoNotSeeThem) {
  const LinkedTree tree(shop);
  EXPECT_EQ(tree.reached_from("tax/tax_test.go"),
            (Paths{"tax/tax.go", "tax/fast.s", "tax/testdata/in/a.json", "check/check.go"}));
  EXPECT_EQ(tree.reached_from("tax/tax.go"), Paths{"tax/fast.s"});
}

TEST(GoList, EachTestBinaryReachesWhatItCompiles) {
  const std::map<std::string, Paths> expected = {
      {"", {"root.go", "a/a.go", "a/a_plan9.go", "a/page.html"}},
      {"a", {"a/a.go", "a/a_plan9.go", "a/page.html", "a/x_test.go", "b/b.go"}},
      {"b", {"b/b.go"}},
      {"tool", {"tool/main.go"}}};
  EXPECT_EQ(
      compiled_by_tests(
          {{"go.mod", "module m\ngo 1.20\n"},
           {"go.work", "go 1.20\nuse .\n"},
           {"root.go", "package m\nimport _ \"m/a\"\n"},
           {"a/a.go", "package a\nimport _ \"embed\"\n//go:embed page.html\nvar page string\n"},
           {"a/a_plan9.go", "package a\n"},
           {"a/page.html", ""},
           {"a/x_test.go", "package a_test\nimport _ \"m/b\"\n"},
           {"b/b.go", "package b\n"},
           {"tool/go.mod", "module m/tool\ngo 1.20\n"},
           {"tool/main.go", "package main\n"}},
          ""),
      expected);
}

TEST(GoList, AFolderWithNoModuleHasNoPackages) {
  EXPECT_TRUE(compiled_by_tests({{"web/a.js", ""}, {"api/go.mod", "module m\n"}}, "web").empty());
}

TEST(GoList, ABrokenManifestIsAFailure) {
  EXPECT_THROW(compiled_by_tests({{"go.mod", "nonsense\n"}, {"a.go", "package a\n"}}, ""), Failure);
}

}  // namespace testsift
