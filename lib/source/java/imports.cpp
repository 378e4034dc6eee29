#include "lib/source/java/imports.h"

#include <algorithm>
#include <cctype>
#include <string>

#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

// These find classes at run time by scanning, so that nothing need import them.
constexpr std::string_view scanners =
    " AnalyzeClasses ComponentScan DataJpaTest MicronautTest QuarkusTest SelectPackages"
    " ServiceLoader.load SpringBootApplication SpringBootTest WebMvcTest ";

constexpr size_t longest_class_name = 1000;

bool is_name_part(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' ||
         (c & 0x80) != 0;
}

class JavaReader {
 public:
  explicit JavaReader(std::string_view text) : rest_(text) {}

  std::vector<Import> read() {
    while (skip_blanks(), !rest_.empty()) {
      list_.move_to(line_);
      if (is_name_part(rest_[0])) {
        read_name(take_name());
      } else if (rest_[0] == '"' || rest_[0] == '\'') {
        read_literal(take_literal());
      } else {
        advance(1);
        previous_.clear();
      }
    }
    return list_.take();
  }

 private:
  std::string_view advance(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    line_ += std::ranges::count(taken, '\n');
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_blanks() {
    for (;;) {
      advance(rest_.find_first_not_of(" \t\r\n\f`"));
      if (rest_.starts_with("//")) {
        advance(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        advance(rest_.find("*/", 2));
        advance(2);
      } else {
        return;
      }
    }
  }

  // A dotted name, which may end in `*`.
  std::string take_name() {
    std::string name;
    for (;;) {
      name += advance(std::ranges::find_if_not(rest_, is_name_part) - rest_.begin());
      skip_blanks();
      if (!rest_.starts_with('.')) return name;
      name += advance(1);
      skip_blanks();
      if (rest_.starts_with('*')) return name += advance(1);
    }
  }

  std::string_view take_literal() {
    const std::string_view quote = advance(rest_.starts_with(R"(""")") ? 3 : 1);
    size_t end = 0;
    while (end < rest_.size() && !rest_.substr(end).starts_with(quote) &&
           (quote.size() == 3 || rest_[end] != '\n')) {
      end += rest_[end] == '\\' && quote.size() == 1 ? 2 : 1;
    }
    const std::string_view content = advance(end);
    advance(quote.size());
    return content;
  }

  void read_name(const std::string& name) {
    if (previous_ == "import" && name == "static") return;
    if (previous_ == "package") {
      list_.add(Kind::declares, name);
    } else if (previous_ == "import") {
      list_.add(Kind::plain, name);
    } else if (is_listed(name, scanners) || loads_computed_class(name)) {
      list_.add(Kind::computed);
    } else {
      add_if_qualified(name);
    }
    previous_ = name;
  }

  [[nodiscard]] bool loads_computed_class(std::string_view name) const {
    if (!name.ends_with("Class.forName") && !name.ends_with("loadClass")) return false;
    if (!rest_.starts_with("(\"")) return true;
    const size_t end = rest_.substr(0, longest_class_name).find_first_of(",)+");
    return end == std::string_view::npos || rest_[end] == '+';
  }

  void read_literal(std::string_view content) {
    list_.add_literal(content);
    for (const std::string_view word : words_of(content, " \n$#:(),{}")) {
      if (is_name(word, ".")) add_if_qualified(word);
    }
    previous_.clear();
  }

  // By convention a package starts in lower case and a class in upper case: `a.b.C`.
  void add_if_qualified(std::string_view name) {
    if (std::islower(static_cast<unsigned char>(name[0])) == 0) return;
    for (size_t dot = 0; (dot = name.find('.', dot + 1)) < name.size() - 1;) {
      if (std::isupper(static_cast<unsigned char>(name[dot + 1])) == 0) continue;
      list_.add(Kind::soft, name.substr(0, name.find('.', dot + 1)));
      return;
    }
  }

  std::string_view rest_;
  uint32_t line_ = 1;
  std::string previous_;
  ImportList list_;
};

}  // namespace

std::vector<Import> java_imports(std::string_view text, Node /*root*/) {
  return JavaReader(text).read();
}

}  // namespace testsift
