#include "formats/report/page.h"

#include <fmt/format.h>
#include <sha2.h>

#include <array>

#include "lib/base/encoding.h"

namespace testsift {
namespace {

constexpr std::string_view markup =
#include "formats/report/page/page.html.inc"
    ;

// The order of these files matters, so they must not be sorted.
// clang-format off
constexpr std::string_view style =
#include "formats/report/page/layout.css.inc"
#include "formats/report/page/parts.css.inc"
#include "formats/report/page/explorer.css.inc"
#include "formats/report/page/chart.css.inc"
    ;

// They share one scope. Each comes after those whose constants it needs.
constexpr std::string_view script =
#include "formats/report/page/words.js.inc"
#include "formats/report/page/model.js.inc"
#include "formats/report/page/parts.js.inc"
#include "formats/report/page/squarify.js.inc"
#include "formats/report/page/treemap.js.inc"
#include "formats/report/page/panel.js.inc"
#include "formats/report/page/explorer.js.inc"
#include "formats/report/page/selection.js.inc"
#include "formats/report/page/chart.js.inc"
#include "formats/report/page/shadow.js.inc"
#include "formats/report/page/health.js.inc"
#include "formats/report/page/main.js.inc"
    ;
// clang-format on

std::string hash_source(std::string_view text) {
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA2_CTX context;
  SHA256Init(&context);
  SHA256Update(&context, reinterpret_cast<const uint8_t*>(text.data()), text.size());
  SHA256Final(digest.data(), &context);
  return fmt::format("'sha256-{}'", base64(digest));
}

// Our own script and style apply. Nothing else does, nothing loads, and no string becomes markup.
std::string policy() {
  return fmt::format(
      "default-src 'none'; script-src {}; style-src {}; base-uri 'none'; form-action 'none'; "
      "require-trusted-types-for 'script'; trusted-types 'none'",
      hash_source(script), hash_source(style));
}

// Inside a script element, "</script" and "<!--" speak to the HTML parser, even in a JSON string.
std::string without_tags(std::string_view json) {
  std::string safe;
  for (size_t at = 0; (at = json.find('<')) != std::string_view::npos; json.remove_prefix(at + 1)) {
    safe.append(json.substr(0, at)).append("\\u003c");
  }
  return safe.append(json);
}

}  // namespace

std::string report_page(std::string_view data) {
  std::string page(markup);
  const auto put = [&](std::string_view marker, std::string_view text) {
    page.replace(page.find(marker), marker.size(), text);
  };
  put("<!-- policy -->",
      fmt::format(R"(<meta http-equiv="Content-Security-Policy" content="{}" />)", policy()));
  put("<!-- style -->", fmt::format("<style>{}</style>", style));
  put("<!-- script -->", fmt::format("<script>{}</script>", script));
  put("<!-- data -->",
      fmt::format(R"(<script id="data" type="application/json">{}</script>)", without_tags(data)));
  return page;
}

}  // namespace testsift
