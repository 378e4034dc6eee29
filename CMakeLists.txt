cmake_minimum_required(VERSION 3.22)
project(testsift VERSION 0.1.0 LANGUAGES C CXX)

option(TESTSIFT_TESTS "Build the unit tests" OFF)
option(TESTSIFT_COMPANION "Build testsift-companion, which needs XGBoost and libcurl" OFF)
option(TESTSIFT_FUZZER "Build the fuzzer, which needs clang" OFF)
option(TESTSIFT_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
endif()

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

include(cmake/Embed.cmake)
include(cmake/Grammars.cmake)

add_library(testsift_options INTERFACE)
target_include_directories(testsift_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(testsift_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  # GCC 12 reports overlapping copies that are not there, in std::string (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  $<$<BOOL:${TESTSIFT_WERROR}>:-Werror>)

# One static library per folder. What a job may call is what it is linked to here.
function(add_job name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC testsift_options ${ARGN})
endfunction()

add_job(base lib/base fmt::fmt tsl::robin_map PkgConfig::xxhash Threads::Threads)
target_link_libraries(base PRIVATE PkgConfig::utf8proc)
add_job(model lib/model base)
add_job(source lib/source model tree_sitter nlohmann_json::nlohmann_json simdjson::simdjson
        tomlplusplus::tomlplusplus)
add_job(store lib/store model SQLite::SQLite3)
add_job(history lib/history select store ZLIB::ZLIB)
add_job(git lib/git model)
add_job(runners lib/runners model)
add_job(coverage_formats formats/coverage store simdjson::simdjson ZLIB::ZLIB)
add_job(merge lib/merge git source store PkgConfig::md)
add_job(select lib/select model)
add_job(changes lib/changes select merge)
add_job(config config runners nlohmann_json::nlohmann_json)
embed_files(config "${PROJECT_SOURCE_DIR}/config/defaults.json" "${PROJECT_SOURCE_DIR}/config/schema.json")
add_job(inspect lib/inspect select)
add_job(rank lib/rank backtest)
add_job(output_formats formats/output rank inspect runners nlohmann_json::nlohmann_json)
add_job(report lib/report inspect history)
add_job(report_format formats/report report output_formats PkgConfig::md)
file(GLOB report_page CONFIGURE_DEPENDS formats/report/page/*.html formats/report/page/*.css formats/report/page/*.js)
embed_files(report_format ${report_page})
add_job(backtest lib/backtest suites)
add_job(backtest_formats formats/backtest backtest output_formats)
add_job(usage formats/usage base)

file(GLOB commands CONFIGURE_DEPENDS cmd/*.cpp)
add_executable(testsift ${commands})
target_compile_definitions(testsift PRIVATE TESTSIFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(testsift PRIVATE backtest_formats shards changes config coverage_formats report_format usage CLI11::CLI11)

include(cmake/Recording.cmake)

if(TESTSIFT_COMPANION)
  pkg_check_modules(companion_libraries REQUIRED IMPORTED_TARGET xgboost libcurl)
  file(GLOB companion_sources CONFIGURE_DEPENDS companion/*.cpp)
  add_executable(testsift-companion ${companion_sources})
  target_link_libraries(testsift-companion PRIVATE store PkgConfig::companion_libraries
                        nlohmann_json::nlohmann_json)
endif()

include(cmake/Install.cmake)

if(TESTSIFT_TESTS OR TESTSIFT_FUZZER)
  add_library(fuzz OBJECT tests/fuzz/fuzzer.cpp tests/fuzz/targets.cpp)
  target_link_libraries(fuzz PUBLIC config)
endif()

if(TESTSIFT_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS tests/unit/*.cpp)
  add_executable(unit_tests ${unit_tests})
  target_compile_options(unit_tests PRIVATE -O0)
  target_link_libraries(unit_tests PRIVATE fuzz backtest_formats shards changes config coverage_formats report_format GTest::gmock GTest::gtest_main)
  add_test(NAME unit COMMAND unit_tests)
  include(cmake/Scenarios.cmake)
endif()

if(TESTSIFT_FUZZER)
  # The rest of lib/merge would only slow the build.
  add_executable(fuzzer lib/merge/path_resolver.cpp lib/merge/foreign_paths.cpp lib/merge/suffix_index.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
