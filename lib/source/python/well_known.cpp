#include "lib/source/python/well_known.h"

#include "lib/base/text.h"
#include "lib/model/python_standard_modules.h"
#include "lib/model/statements.h"
#include "lib/source/outline/words.h"

namespace testsift {
namespace {

// Modules as they are commonly imported, whose functions below may be spelt with them or alone.
constexpr std::string_view known_modules =
    "abc attr attrs cabc collections contextlib dataclasses datetime decimal dt enum fractions "
    "functools itertools logging math mock operator os pathlib re string struct sys t te "
    "textwrap threading types typing typing_extensions unittest uuid warnings weakref";

constexpr std::string_view harmless_functions =
    "TypeVar ParamSpec TypeVarTuple NewType cast final override overload runtime_checkable "
    "no_type_check deprecated "
    "object frozenset set dict list tuple str bytes bool len range repr sorted reversed min max "
    "sum any all zip enumerate map filter isinstance issubclass hasattr callable "
    "property staticmethod classmethod abstractmethod cached_property cache lru_cache wraps "
    "partial total_ordering contextmanager asynccontextmanager "
    "field auto unique defaultdict OrderedDict deque Counter MappingProxyType attrgetter "
    "itemgetter chain product dedent Path PurePath dirname abspath getLogger Lock RLock local "
    "WeakKeyDictionary WeakValueDictionary WeakSet skip skipIf skipUnless expectedFailure";

constexpr std::string_view harmless_bases =
    "ABC ABCMeta Generic Protocol int float type Exception BaseException Enum IntEnum StrEnum Flag "
    "IntFlag Mapping MutableMapping Sequence MutableSequence Set MutableSet Iterable Iterator "
    "TestCase IsolatedAsyncioTestCase";

constexpr std::string_view annotation_readers = "dataclass NamedTuple TypedDict define frozen";

constexpr std::string_view fallible_functions =
    "compile escape namedtuple Decimal Fraction UUID Struct date time datetime timedelta timezone "
    "chr ord getattr getenv";

// Of strings and collections.
constexpr std::string_view harmless_methods =
    "join format split splitlines strip lstrip rstrip lower upper replace startswith endswith "
    "encode decode items keys values get copy union";

bool is_exception(std::string_view name) {
  return is_listed(name,
                   "ArithmeticError AssertionError AttributeError DeprecationWarning ImportError "
                   "IndexError IOError KeyError LookupError NotImplementedError OSError "
                   "RuntimeError RuntimeWarning TypeError UserWarning ValueError Warning");
}

}  // namespace

bool is_well_known_module(std::string_view module) {
  return is_listed(module, python_standard_modules) || is_listed(module, known_modules) ||
         module == "pytest";
}

CallEffect effect_of_calling(std::string_view callee, CallSite site) {
  const std::string_view root = callee.substr(0, callee.find('.'));
  const std::string_view last = last_name(callee);
  const std::string_view plain_methods =
      site.decorates ? "setter getter deleter" : harmless_methods;
  // A project's own `get` often creates what it lacks.
  if (site.is_root_rebound && last == "get") return CallEffect::unknown;
  if (root != callee && is_listed(last, plain_methods)) return CallEffect::none;
  if (site.is_root_rebound) return CallEffect::unknown;
  // Marks, parameters and patches only describe a test. A fixture has a rule of its own.
  if (is_listed(root, "pytest mark patch parametrize fixture") ||
      callee.starts_with("mock.patch")) {
    return is_listed(last, "importorskip skip start") && !contains(callee, "mark.")
               ? CallEffect::unknown
               : CallEffect::none;
  }
  if (root != callee && !is_listed(root, known_modules)) return CallEffect::unknown;
  if (is_listed(last, harmless_functions) || is_listed(last, harmless_bases) ||
      is_exception(last)) {
    return CallEffect::none;
  }
  const bool is_fallible = is_listed(last, fallible_functions) || reads_annotations(last);
  return is_fallible ? CallEffect::may_raise : CallEffect::unknown;
}

bool only_reports(std::string_view receiver) {
  return receiver == "warnings" || is_listed(lower_case(receiver), "log _log logger _logger");
}

bool reads_annotations(std::string_view callee) {
  return is_listed(last_name(callee), annotation_readers);
}

std::string_view names_reached_by(std::string_view name) {
  if (is_listed(name, "globals eval exec")) return any_variable;
  if (is_listed(name, "modules getmodule __globals__ f_globals")) return any_module;
  if (is_listed(name, "dir vars __dict__ getmembers attrgetter methodcaller")) return any_member;
  if (name == "create_autospec") return "autospec";
  const bool reads_notes =
      is_listed(name,
                "__doc__ getdoc render_doc __annotations__ get_annotations get_type_hints "
                "signature getfullargspec help");
  return reads_notes ? any_note : "";
}

}  // namespace testsift
