#include <gtest/gtest.h>

#include "tests/unit/linked_tree.h"

namespace testsift {

namespace {

const std::string cart = "src/main/java/shop/Cart.java";
const std::string rate = "src/main/java/shop/tax/Rate.java";
const std::string zone = "src/main/java/shop/tax/Zone.java";
const std::string cart_test = "src/test/java/shop/CartTest.java";
const std::string money = "src/main/kotlin/Money.kt";

const Texts shop = {{cart, "package shop;"},
                    {rate, "package shop.tax;"},
                    {zone, "package shop.tax;"},
                    {money, "package shop.money\nfun cents() = 1"},
                    {cart_test, "package shop;"}};

}  // namespace

TEST(JavaImports, Names) {
  expect_imports(shop, "tool/Tool.java",
                 {{"import shop.tax.Rate;", {rate}},
                  {"import shop . tax /* c */ .\n Rate.Kind;", {rate}},
                  {"import static shop.tax.Rate.of;", {rate}},
                  {"import static shop.tax.Rate.*;", {rate}},
                  {"import shop.tax.*;", {rate, zone}},
                  {"import shop.money.MoneyKt;", {money}},
                  {"class T { char c = '\"'; int x = shop.tax.Rate.ZERO; }", {rate}},
                  {"class T { Object c = Class.forName(\"shop.tax.Rate$Kind\"); }", {rate}},
                  {"class T { Object c = Class.forName(name); }", {}, "", true},
                  {"import java.util.List; import shop.sdk.Client; // shop.tax.Rate", {}},
                  {"import shop.tax.Made;", {rate, zone}, "shop.tax.Made"},
                  {"class T { String s = \"cut short\\", {}}});
}

TEST(JavaImports, TestsSeeTheirPackageInMainButMainDoesNotSeeThem) {
  const LinkedTree tree(shop);
  EXPECT_EQ(tree.reached_from(cart_test), Paths{cart});
  EXPECT_EQ(tree.reached_from(cart), Paths{});
  EXPECT_EQ(tree.reached_from(rate), Paths{zone});
}

TEST(JavaImports, ClassesSeeTheResourcesOfTheirSourceSet) {
  const std::string rates = "src/main/resources/rates.csv";
  const std::string sample = "src/test/resources/sample.csv";
  const LinkedTree tree(
      {{cart, "package shop;"}, {cart_test, "package shop;"}, {rates, ""}, {sample, ""}});
  EXPECT_EQ(tree.reached_from(cart), Paths{rates});
  EXPECT_EQ(tree.reached_from(cart_test), (Paths{cart, rates, sample}));
}

}  // namespace testsift
