# For CMAKE_PROJECT_INCLUDE, which leaves the project's own flags in place. Optimised code loses
# the lines of inlined functions, and threads that race on a counter can leave it at zero.
include_guard(GLOBAL)
foreach(language IN ITEMS C CXX)
  foreach(option IN ITEMS --coverage -O0 -fprofile-update=prefer-atomic
                          -fprofile-exclude-files=^/usr/include/)
    add_compile_options("$<$<COMPILE_LANG_AND_ID:${language},GNU>:${option}>")
  endforeach()
  add_link_options("$<$<LINK_LANG_AND_ID:${language},GNU>:--coverage>")
endforeach()
