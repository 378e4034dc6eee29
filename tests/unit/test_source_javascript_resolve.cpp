#include <gtest/gtest.h>

#include "tests/unit/linked_tree.h"

namespace testsift {
namespace {

const std::string cart = "src/cart.ts";

const Texts app = {{"package.json", R"({"dependencies": {"cart": "1", "jest": "29"}})"},
                   {cart, ""},
                   {"src/cart.css", ""},
                   {"src/rates.json", ""},
                   {"src/ui/index.tsx", ""},
                   {"src/pay.ios.js", ""},
                   {"src/pay.d.ts", "export {}"},
                   {"src/locales/en.js", ""},
                   {"src/locales/fr.json", ""},
                   {"src/old/package.json", R"({"main": "entry.js"})"},
                   {"src/old/entry.js", ""},
                   {"bin/cli.mjs", ""},
                   {"README.md", ""}};

}  // namespace

TEST(JavaScriptImports, EveryFormOfImport) {
  for (const char* source :
       {"import a from './cart'", "import './cart'", "import type {A} from './cart'",
        "export * from './cart'", "export type {A} from './cart'", "import a = require('./cart')",
        "const a = require(`./cart`)", "require.resolve('./cart')", "await import('./cart.js')",
        "type A = import('./cart').A", "let a: typeof import('./cart')",
        "/** @type {import('./cart').A} */", "/// <reference path=\"cart.ts\" />",
        "jest.mock('./cart')", "vi.importActual('./cart')", "new URL('cart.ts', import.meta.url)",
        "require(path.join(__dirname, 'cart'))", "import a from './cart?raw'",
        "proxyquire('./cart', {})"}) {
    expect_imports(app, "src/a.ts", {{source, {cart}}});
  }
}

TEST(JavaScriptImports, TextThatNoGrammarReads) {
  expect_imports(app, "src/a.js",
                 {{"import typeof A from './cart';\nopaque type B = {| |};", {cart}}});
  expect_imports(app, "src/a.vue", {{"<script>\nimport a from \"./cart\"\n</script>", {cart}}});
}

TEST(JavaScriptImports, Paths) {
  const Paths locales = {"src/locales/en.js", "src/locales/fr.json"};
  expect_imports(app, "src/a.js",
                 {{"import './cart.css'", {"src/cart.css"}},
                  {"require('./rates')", {"src/rates.json"}},
                  {"import './ui'", {"src/ui/index.tsx"}},
                  {"import './pay'", {"src/pay.ios.js", "src/pay.d.ts"}},
                  {"require('./old')", {"src/old/entry.js"}},
                  {"import(`./locales/${name}`)", locales},
                  {"require('./locales/' + name)", locales},
                  {"require.context('./locales', true)", locales},
                  {"import.meta.glob(['./locales/**/*.{js,ts}'])", locales},
                  {"import.meta.glob('/src/locales/*.js')", {"src/locales/en.js"}},
                  {"execSync('node bin/cli.mjs --help')", {"bin/cli.mjs"}},
                  {"readFileSync('../README.md')", {"README.md"}},
                  {"// import './cart'", {}},
                  {"require(name)", {}, "", true},
                  {"import './gone'", {}, "./gone"},
                  {"jest.mock('./gone', f, {virtual: true})", {}}});
}

TEST(JavaScriptImports, BareNamesThatNoConfigExplains) {
  expect_imports(app, "src/a.js",
                 {{"import 'cart'; import 'node:fs'; import 'fs/promises'", {}},
                  {"import '@jest/globals'; import 'left-pad'", {}},
                  {"import 'node:ui'; import 'node:locales'", {}},
                  {"import '@/cart'", {cart}},
                  {"import '@jest/cart'", {cart}},
                  {"const a = {file: './rates.json', environment: 'ui'}", {}},
                  {"import '~/ui'", {"src/ui/index.tsx"}},
                  {"import 'locales/en'", {"src/locales/en.js"}},
                  {"import '@/gone'", {}, "@/gone"},
                  {"import 'src/gone'", {}, "src/gone"}});
}

TEST(JavaScriptImports, Aliases) {
  const std::vector<std::pair<std::string, std::string>> configs = {
      {"tsconfig.json", R"({"extends": "./config/base", /* "a": 1, */})"},
      {"tsconfig.json", R"({"compilerOptions": {"baseUrl": "src", "paths": {"x": ["cart"],},}})"},
      {"jsconfig.json", R"({"compilerOptions": {"paths": {"*": ["./src/cart"]}}} // all)"},
      {"package.json", R"({"jest": {"moduleNameMapper": {"^x$": "<rootDir>/src/cart"}}})"},
      {"package.json", R"({"dependencies": {"x": "file:src/cart.ts"}})"},
      {"shared.js", "exports.base = {moduleNameMapper: {'^x$': '<rootDir>/src/cart'}}"},
      {"deno.json", R"({"imports": {"x": "./src/cart.ts"}})"},
      {"jest.config.js",
       "module.exports = {moduleNameMapper: {'^x(.*)$': '<rootDir>/src/cart$1'}}"},
      {"vite.config.ts", "export default {resolve: {alias: {x: resolve(__dirname, 'src/cart')}}}"},
      {"vite.config.ts", "export default {alias: [{find: 'x', replacement: '/src/cart'}]}"}};
  for (const auto& [path, text] : configs) {
    SCOPED_TRACE(text);
    expect_imports(
        {{path, text},
         {"config/base.json", R"({"compilerOptions": {"paths": {"x": ["../src/cart"]}}})"},
         {cart, ""}},
        "src/a.js", {{"import 'x'", {cart}}});
  }
  expect_imports({{"package.json", R"({"imports": {"#a/*": {"node": "./src/*.js"}}})"},
                  {cart, ""},
                  {"other/cart.ts", ""}},
                 "b.js", {{"import '#a/cart'", {cart}}});
}

TEST(JavaScriptImports, WorkspacePackages) {
  expect_imports({{"ui/package.json",
                   R"({"name": "@shop/ui", "exports": {".": {"import": "./dist/esm/index.mjs"},
            "./icons/*": "./src/icons/*.ts", "./bundle": "./dist/all.min.js"}})"},
                  {"ui/src/index.ts", ""},
                  {"ui/src/icons/tick.ts", ""},
                  {"ui/src/index.test.ts", ""}},
                 "web/a.ts",
                 {{"import '@shop/ui'", {"ui/src/index.ts"}},
                  {"import '@shop/ui/icons/tick'", {"ui/src/icons/tick.ts"}},
                  {"import '@shop/ui/bundle'", {"ui/src/index.ts", "ui/src/icons/tick.ts"}}});
}

TEST(JavaScriptImports, MocksAndSnapshots) {
  expect_imports(
      {{cart, ""},
       {"src/__mocks__/cart.js", ""},
       {"__mocks__/fs.js", ""},
       {"src/__snapshots__/a.test.js.snap", ""}},
      "src/a.test.js",
      {{"import './cart'; import 'fs'",
        {cart, "src/__mocks__/cart.js", "__mocks__/fs.js", "src/__snapshots__/a.test.js.snap"}}});
}

TEST(JavaScriptImports, TestsDependOnWhatTheirConfigLoads) {
  const std::vector<std::pair<std::string, std::string>> configs = {
      {"package.json", R"({"jest": {"setupFilesAfterEnv": ["<rootDir>/tools/boot.js"]}})"},
      {"package.json", R"({"scripts": {"test": "node --import=./tools/boot.js --test"}})"},
      {"jest.config.js", "module.exports = {transform: {'x$': ['./tools/boot', {}]}}"},
      {"jest.config.js",
       R"(module.exports = {moduleNameMapper: {'\\.(css|less)$': '<rootDir>/tools/boot'}})"},
      {"vitest.config.ts", "const s = './tools/boot.js'; export default {test: {setupFiles: [s]}}"},
      {"vite.config.ts",
       "export default {entry: './src/cart.ts', test: {globalSetup: 'tools/boot'}}"},
      {"bunfig.toml", "[test]\npreload = [\"./tools/boot.js\"]"}};
  for (const auto& [path, text] : configs) {
    SCOPED_TRACE(text);
    const LinkedTree tree({{path, text}, {"tools/boot.js", ""}, {cart, ""}, {"src/a.test.js", ""}});
    EXPECT_TRUE(tree.reached_from("src/a.test.js").contains("tools/boot.js"));
    EXPECT_FALSE(tree.reached_from("src/a.test.js").contains(cart));
    EXPECT_TRUE(tree.reached_from(cart).empty());
  }
}

TEST(JavaScriptImports, TypeScriptSeesGlobalDeclarations) {
  expect_imports({{"types/env.d.ts", "declare const A: 1"},
                  {"types/opened.d.ts", "export {}\ndeclare global { const B: 1 }"},
                  {"types/module.d.ts", "export const C: 1"}},
                 cart, {{"", {"types/env.d.ts", "types/opened.d.ts"}}});
}

TEST(JavaScriptImports, BrokenAndCircularConfigsAreSurvived) {
  expect_imports({{"package.json", R"({"name": [1], "exports": 3, "jest": "/*)"},
                  {"tsconfig.json", R"({"extends": "./tsconfig.json", "compilerOptions": []})"},
                  {cart, ""}},
                 "src/a.js", {{"import '@/cart'", {cart}}});
}

}  // namespace testsift
