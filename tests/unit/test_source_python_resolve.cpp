#include <gtest/gtest.h>

#include "tests/unit/linked_tree.h"

namespace testsift {
namespace {

const std::string init = "src/shop/__init__.py";
const std::string cart = "src/shop/cart.py";
const std::string plugins = "src/shop/plugins/__init__.py";
const std::string gift = "src/shop/plugins/gift.py";

const Texts shop = {{init, ""},
                    {cart, ""},
                    {plugins, ""},
                    {gift, ""},
                    {"src/shop/__main__.py", ""},
                    {"src/shop/json.py", ""},
                    {"src/shop/fast.pyx", ""},
                    {"src/shop/tax.py", ""},
                    {"src/shop/tax.pyi", ""},
                    {"lib/space/one.py", ""},
                    {"tools/helper.py", ""},
                    {"README.md", ""},
                    {"docs/guide.rst", ""}};

}  // namespace

TEST(PythonImports, AbsoluteNames) {
  expect_imports(shop, "tools/run.py",
                 {{"import shop", {init}},
                  {"import os, shop.cart as c", {init, cart}},
                  {"from shop import cart", {init, cart}},
                  {"from shop import (\n  # why\n  VERSION,\n)", {init}},
                  {"from shop.cart import Cart", {init, cart}},
                  {"from shop.plugins import *", {init, plugins, gift}},
                  {"def f():\n    if TYPE_CHECKING:\n        import shop.cart", {init, cart}},
                  {"import shop.tax", {init, "src/shop/tax.py", "src/shop/tax.pyi"}},
                  {"import shop.fast", {init, "src/shop/fast.pyx"}},
                  {"from space import one", {"lib/space/one.py"}},
                  {"import helper", {"tools/helper.py"}},
                  {"import json, requests.adapters, docs.thing", {}},
                  {"import shop.generated", {init}, "shop.generated"},
                  {"def broken(:\nimport shop.cart\n", {init, cart}}});
}

TEST(PythonImports, RelativeNames) {
  expect_imports(shop, "src/shop/plugins/sale.py",
                 {{"", {plugins}},
                  {"from . import gift", {plugins, gift}},
                  {"from .. import cart", {plugins, cart}},
                  {"from ..cart import Cart", {plugins, cart}},
                  {"from .._version import version", {plugins}},
                  {"from .gone import x", {plugins}, ".gone"}});
}

TEST(PythonImports, NamesGivenToImportFunctions) {
  expect_imports(shop, "tools/run.py",
                 {{"importlib.import_module('shop')", {init}},
                  {"import_module('.gift', package='shop.plugins')", {init, plugins, gift}},
                  {"__import__('helper')", {"tools/helper.py"}},
                  {"pytest.importorskip('helper')", {"tools/helper.py"}},
                  {"import_module(f'shop.plugins.{name}')", {plugins, gift}},
                  {"import_module('shop.plugins.' + name)", {plugins, gift}},
                  {"import_module('shop.ca%s' % name)", {cart}},
                  {"import_module('shop.ca{}'.format(name))", {cart}},
                  {"import_module(name)", {}, "", true},
                  {"n = 'shop.plugins.' + x\nimport_module(n)", {plugins, gift}, "", true}});
  expect_imports(shop, plugins,
                 {{"import_module(f'{__name__}.{name}')", {init, gift}},
                  {"import_module('.' + name, __package__)", {init, gift}},
                  {"pkgutil.iter_modules(__path__)", {init, gift}}});
}

TEST(PythonImports, LiteralsAreSoftEdges) {
  expect_imports(shop, "tools/run.py",
                 {{"patch('shop.cart.Cart.total')", {init, cart}},
                  {"patch('shop.gone.x')", {init}},
                  {"APP = 'shop.cart:app'", {init, cart}},
                  {"pytest_plugins = ['helper']", {"tools/helper.py"}},
                  {"run([python, '-m', 'shop'])", {init, "src/shop/__main__.py"}},
                  {"system('python -m shop --help')", {init, "src/shop/__main__.py"}},
                  {"run(['python', '-c', 'from shop import cart; go()'])", {init, cart}},
                  {"run(['python', 'tools/helper.py'])", {"tools/helper.py"}},
                  {"open(root / 'README.md')", {"README.md"}},
                  {"open(f'{root}/guide.rst')", {"docs/guide.rst"}},
                  {"glob('docs/*.rst')", {"docs/guide.rst"}},
                  {"print('shop', 'see the README.md file')", {}}});
}

TEST(PythonImports, AModuleLoadsEveryPackageAboveIt) {
  EXPECT_EQ(LinkedTree(shop).reached_from(gift), (Paths{plugins, init}));
}

TEST(PythonImports, TestsDependOnEachConftestAboveThem) {
  const LinkedTree tree(
      {{"conftest.py", ""}, {"a/conftest.py", ""}, {"b/conftest.py", ""}, {"a/x/test_y.py", ""}});
  EXPECT_EQ(tree.imported_by("a/x/test_y.py"), (Paths{"conftest.py", "a/conftest.py"}));
}

TEST(PythonImports, AnAmbiguousNameLinksEveryCandidate) {
  expect_imports({{"a/util.py", ""}, {"b/util.py", ""}, {"p/__init__.py", ""}, {"p/util.py", ""}},
                 "p/script.py",
                 {{"import util", {"a/util.py", "b/util.py", "p/util.py", "p/__init__.py"}}});
}

TEST(PythonImports, AModuleOnThePathShadowsTheStandardLibrary) {
  expect_imports({{"tools/queue.py", ""}}, "tools/run.py", {{"import queue", {"tools/queue.py"}}});
}

}  // namespace testsift
