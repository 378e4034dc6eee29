# Compiles tree-sitter and its grammars from the npm packages that grammars/ pins.
set(grammar_home "${PROJECT_BINARY_DIR}/grammars")
set(grammar_lock "${PROJECT_SOURCE_DIR}/grammars/package-lock.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${grammar_lock}")

file(SHA256 "${grammar_lock}" grammar_stamp)
if(NOT EXISTS "${grammar_home}/${grammar_stamp}")
  find_program(NPM npm REQUIRED)
  file(REMOVE_RECURSE "${grammar_home}")
  file(COPY "${grammar_lock}" grammars/package.json grammars/.npmrc DESTINATION "${grammar_home}")
  execute_process(COMMAND "${NPM}" ci --no-audit --no-fund --loglevel=error
                  WORKING_DIRECTORY "${grammar_home}" COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH "${grammar_home}/${grammar_stamp}")
endif()

set(runtime "${grammar_home}/node_modules/tree-sitter/vendor/tree-sitter/lib")
add_library(tree_sitter STATIC "${runtime}/src/lib.c")
target_include_directories(tree_sitter SYSTEM PUBLIC "${runtime}/include")
target_include_directories(tree_sitter PRIVATE "${runtime}/src")
target_compile_definitions(tree_sitter PRIVATE _POSIX_C_SOURCE=200112L _DEFAULT_SOURCE)
target_compile_options(tree_sitter PRIVATE -O2 -w)
file(GLOB grammar_licences "${grammar_home}/node_modules/tree-sitter*/LICENSE" "${runtime}/src/unicode/LICENSE")

foreach(grammar go java javascript python ruby rust typescript/typescript typescript/tsx)
  set(folder "${grammar_home}/node_modules/tree-sitter-${grammar}/src")
  file(GLOB sources "${folder}/parser.c" "${folder}/scanner.c")
  set_source_files_properties(${sources} PROPERTIES INCLUDE_DIRECTORIES "${folder}")
  target_sources(tree_sitter PRIVATE ${sources})
endforeach()

# lib/source/parser_heap.cpp gives these their memory, and ends too long a parse by an exception.
get_target_property(allocating tree_sitter SOURCES)
list(FILTER allocating INCLUDE REGEX "/(lib|scanner)\\.c$")
set_source_files_properties(${allocating} PROPERTIES COMPILE_OPTIONS
  "-funwind-tables;-Dmalloc=parser_malloc;-Dcalloc=parser_calloc;-Drealloc=parser_realloc;-Dfree=parser_free")

# These two can overrun the buffer for their state. lib/source/syntax.cpp calls them with a check.
foreach(grammar python ruby)
  set_source_files_properties("${grammar_home}/node_modules/tree-sitter-${grammar}/src/scanner.c"
    PROPERTIES COMPILE_DEFINITIONS
    "tree_sitter_${grammar}_external_scanner_serialize=unchecked_${grammar}_serialize")
endforeach()
