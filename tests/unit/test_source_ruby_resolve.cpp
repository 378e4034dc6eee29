#include <gtest/gtest.h>

#include "tests/unit/linked_tree.h"

namespace testsift {

TEST(RubyImports, RequiresAndConstants) {
  const std::string cart = "lib/shop/cart.rb";
  const Paths support = {"spec/support/a.rb", "spec/support/deep/b.rb"};
  expect_imports(
      {{cart, ""},
       {"lib/shop/json.rb", ""},
       {"lib/shop.rb", ""},
       {"lib/rack/ours.rb", ""},
       {"app/models/html_page.rb", ""},
       {"spec/support/a.rb", ""},
       {"spec/support/deep/b.rb", ""}},
      "spec/helper.rb",
      {{"require 'shop/cart'", {cart}},
       {"require_relative '../lib/shop/cart'", {cart}},
       {"load 'shop/cart.rb'", {cart}},
       {"require './lib/shop/cart'", {cart}},
       {"autoload :Basket, 'shop/cart'", {cart}},
       {"require File.expand_path('../../lib/shop/cart', __FILE__)", {cart}},
       {"require File.dirname(__FILE__) + '/../lib/shop/cart'", {cart}},
       {"require \"shop/ca#{name}\"", {cart}},
       {"Dir[File.join(__dir__, 'support/**/*.rb')].each { |f| require f }", support, "", true},
       {"Dir[Rails.root.join('spec/support/**/*.rb')].each { |f| require f }", support, "", true},
       {"Shop::HTMLPage.new", {"lib/shop.rb", "app/models/html_page.rb"}},
       {"has_many :html_pages", {"app/models/html_page.rb"}},
       {"require 'json'\nrequire 'rack/test'", {}},
       {"require 'shop/gone'", {}, "shop/gone"},
       {"require_relative 'gone'", {}, "./gone"}});
}

TEST(RubyImports, SpecsLoadWhatDotRspecRequires) {
  expect_imports({{".rspec", "--color\n--require spec_helper\n-rmore"},
                  {"spec/spec_helper.rb", ""},
                  {"lib/more.rb", ""}},
                 "spec/a/b_spec.rb", {{"", {"spec/spec_helper.rb", "lib/more.rb"}}});
}

TEST(RubyImports, RailsRequestsReachControllers) {
  const std::string config = "config/application.rb";
  const std::string controller = "app/controllers/carts_controller.rb";
  const LinkedTree tree({{config, ""},
                         {controller, ""},
                         {"spec/requests/a_spec.rb", ""},
                         {"spec/models/b_spec.rb", ""}});
  EXPECT_EQ(tree.imported_by("spec/requests/a_spec.rb"), (Paths{config, controller}));
  EXPECT_EQ(tree.imported_by("spec/models/b_spec.rb"), Paths{config});
}

}  // namespace testsift
