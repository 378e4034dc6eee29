#include <gtest/gtest.h>

#include "tests/unit/outline_cases.h"

namespace testsift {
namespace {

const OutlineCases cases("a.rb");

TEST(RubyOutline, IgnoresCommentsAndLayout) {
  cases.expect_edits(Edited::layout,
                     {"«|# Note.\n»def f\n«|  # why\n\n»  g(1,« |\n»2)«| # two»\nend\n",
                      "«|=begin\nnote\n=end\n»a = 1\n"});
}

TEST(RubyOutline, TellsBodiesFromDeclarations) {
  cases.expect_edits(
      Edited::body,
      {"def f\n  «1|2»\nend\n", "def f\n  a« |\n  »b\nend\n", "def f\n  a«| »[0]\nend\n",
       "def f\n  <<~A\n    a\n«|  »    b\n  A\n  1\nend\n", "def f\n  \"#{a}«| »#{b}\"\nend\n",
       "def f\n  %w[a«| »b]\nend\n", "it \"a\" do\n  «a|b»\nend\n"});
  cases.expect_edits(Edited::declaration,
                     {"A = «1|2»\n", "def f(a = «1|2»)\n  a\nend\n",
                      "def f\n  require \"«a|b»\"\nend\n", "describe \"a\" do\n  «a|b»\nend\n"});
}

TEST(RubyOutline, TreatsDirectivesAsCode) {
  cases.expect_edits(Edited::declaration, {"# frozen_string_literal: «true|false»\n",
                                           "# encoding: «utf-8|binary»\n", "a\n__END__\n«1|2»\n"});
}

TEST(RubyOutline, FindsTheLinesThatOnlyACallMarks) {
  EXPECT_EQ(
      cases.functions(R"(module Shop
  class Cart
    def total
      a
    rescue E
      b
    end
    def short = 1
    def inline; 1; end
    def nothing
      nil
    end
  end
end
)"),
      "Shop.Cart.total 4-6 from 4-4; Shop.Cart.short -; Shop.Cart.inline -; Shop.Cart.nothing -");
}

TEST(RubyOutline, SeesSharing) {
  cases.expect_sharing(
      Sharing::cached,
      {"def f\n  @x ||= g\nend\n", "def f\n  return @x if defined?(@x)\n  @x = g\nend\n",
       "memoize def f\n  g\nend\n", "def f\n  g\nend\nmemoize :f\n"});
  cases.expect_sharing(Sharing::fixture, {"before(:all) do\n  g\nend\n"});
  cases.expect_sharing(
      Sharing::writes_state,
      {"def f\n  @@a = 1\nend\n", "def f\n  $a = 1\nend\n", "def f\n  LIST << 1\nend\n",
       "def self.f\n  @a = 1\nend\n", "class << self\n  def f\n    table[1] = 2\n  end\nend\n",
       "def f\n  self.class.table[1] = 2\nend\n"});
  cases.expect_sharing(Sharing::none, {"def f(x)\n  @items << x\n  @n += 1\n  self.last = x\nend\n",
                                       "def self.f(a)\n  n = 0\n  a.each { |x| n += x }\nend\n"});
  cases.expect_given_calls(true, {"def f\n  @x ||= yield\nend\n"});
}

TEST(RubyOutline, SeesLoadingCallsAndProcesses) {
  EXPECT_EQ(cases.loading_calls(R"(A = 1
B = load_all
C = D.new
def f
  g(1)
end
)"),
            "2-3");
  cases.expect_flag(&Outline::starts_processes, true,
                    {"`ls`\n", "system(\"ls\")\n", "Open3.capture2(\"ls\")\n"});
  cases.expect_flag(&Outline::starts_processes, false, {"a type: :system\n"});
}

}  // namespace
}  // namespace testsift
